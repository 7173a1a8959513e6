package simulator

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// The collections of the appliance's own SNMP settings.
const (
	SNMPv1DestinationsPath = "/rest/appliance/trap-destinations"
	SNMPv3DestinationsPath = "/rest/appliance/snmpv3-trap-forwarding/destinations"
	SNMPv3UsersPath        = "/rest/appliance/snmpv3-trap-forwarding/users"
)

const (
	defaultTrapPort    = 162
	shortestPassphrase = 8
)

var (
	snmpV1Destinations = kind{path: SNMPv1DestinationsPath, postedToURI: true, shape: record(texts("uri destination communityString"), integers("port"))}
	snmpV3Destinations = kind{
		path: SNMPv3DestinationsPath, types: map[int]string{0: "Destination"},
		shape: record(stampFields, texts("id destinationAddress userId userUri engineId trapType"), integers("port")),
	}
	snmpV3Users = kind{
		path: SNMPv3UsersPath, types: map[int]string{0: "Users"},
		shape: record(stampFields, texts("id userName securityLevel authenticationPassphrase privacyPassphrase"),
			enum("authenticationProtocol", "MD5 SHA1 SHA256 SHA384 SHA512"), enum("privacyProtocol", "AES-128 AES-192 AES-256 DES 3DES")),
	}
	// securityLevels gives what each level needs a protocol and a passphrase for.
	securityLevels = map[string][]string{
		"None": nil, "Authentication": {"authentication"}, "Authentication and privacy": {"authentication", "privacy"},
	}
)

// Passphrases returns what an SNMPv3 user's document does not show.
func (s *Simulator) Passphrases(uri string) (authentication, privacy string) {
	s.lock()
	defer s.mu.Unlock()
	return s.passphrases[uri].text("authenticationPassphrase"), s.passphrases[uri].text("privacyPassphrase")
}

func (s *Simulator) serveSNMP() {
	s.serveSNMPv1Destinations()
	s.serveSNMPv3(new(snmpV3Users), s.prepareSNMPv3User)
	s.serveSNMPv3(new(snmpV3Destinations), s.prepareSNMPv3Destination)
	s.handle(http.MethodPost, SNMPv3DestinationsPath+"/validation", func(c *call) (reply, error) {
		doc, err := s.decodeObject(c, record(texts("destinationAddress"), textLists("existingDestinations")))
		if err != nil {
			return reply{}, err
		}
		if slices.Contains(doc.texts("existingDestinations"), doc.text("destinationAddress")) {
			return reply{}, destinationExists(doc.text("destinationAddress"))
		}
		return reply{status: http.StatusNoContent}, s.checkDestination(SNMPv3DestinationsPath, "destinationAddress", doc)
	})
}

// serveSNMPv1Destinations serves documents that have no type, eTag or times, at
// ids which the client chooses.
func (s *Simulator) serveSNMPv1Destinations() {
	k := new(snmpV1Destinations)
	s.kinds[k.path] = k
	bare := func(doc object) object {
		doc = maps.Clone(doc)
		doc.remove("category", "eTag", "created", "modified")
		return doc
	}
	write := func(c *call) (reply, error) {
		doc, err := s.decodeObject(c, k.shape, bare(c.doc))
		if err != nil {
			return reply{}, err
		}
		if err := s.checkSNMPv1Destination(c, doc.set(object{"uri": c.Path})); err != nil {
			return reply{}, err
		}
		return replyOK(bare(s.put(c.Path, doc)))
	}
	s.handle(http.MethodGet, k.path, func(c *call) (reply, error) {
		members := s.members(k.path)
		for i, doc := range members {
			members[i] = bare(doc)
		}
		return s.page(c, k, members)
	})
	s.handle(http.MethodGet, k.path+"/{id}", func(c *call) (reply, error) { return replyOK(bare(c.doc)) })
	s.handle(http.MethodPost, k.path+"/{id}", write)
	s.handle(http.MethodPut, k.path+"/{id}", write)
	s.handle(http.MethodDelete, k.path+"/{id}", s.deleteAtOnce)
	s.handle(http.MethodPost, k.path+"/validation", func(c *call) (reply, error) {
		doc, err := s.decodeObject(c, k.shape)
		if err != nil {
			return reply{}, err
		}
		return reply{status: http.StatusNoContent}, s.checkDestination(k.path, "destination", doc)
	})
}

func (s *Simulator) checkSNMPv1Destination(c *call, doc object) error {
	if id, err := strconv.Atoi(idOf(c.Path)); err != nil || id < 1 || strconv.Itoa(id) != idOf(c.Path) {
		return invalid("INVALID_PARAMETER", "The id must be an integer greater than 0.")
	}
	if c.Method == http.MethodPost && c.doc != nil {
		return invalid("DUPLICATE_ID", "A trap destination with the id %s already exists.", idOf(c.Path))
	}
	if err := requireFields(doc, "communityString"); err != nil {
		return err
	}
	return s.checkDestination(SNMPv1DestinationsPath, "destination", doc)
}

// checkDestination also fills in the port.
func (s *Simulator) checkDestination(collection, addressKey string, doc object) error {
	address := doc.text(addressKey)
	if err := checkHostSyntax(address); err != nil {
		return err
	}
	if port := doc.fill(object{"port": defaultTrapPort}).number("port"); port < 1 || port > 65535 {
		return invalid("INVALID_PARAMETER", "The port must be from 1 to 65535.")
	}
	if s.anotherHas(collection, addressKey, doc) {
		return destinationExists(address)
	}
	return nil
}

func destinationExists(address string) error {
	return invalid("DUPLICATE_DESTINATION", "The trap destination %s already exists.", address)
}

// anotherHas reports whether another member has doc's text at key, in any letter case.
func (s *Simulator) anotherHas(collection, key string, doc object) bool {
	return slices.ContainsFunc(s.members(collection), func(other object) bool {
		return other.uri() != doc.uri() && strings.EqualFold(other.text(key), doc.text(key))
	})
}

// serveSNMPv3 serves a kind that is written with no task, and with no need of an eTag.
func (s *Simulator) serveSNMPv3(k *kind, prepare func(doc object) error) {
	s.serveReads(k)
	write := func(c *call) (reply, error) {
		doc, err := s.decodeObject(c, k.shape, c.doc)
		if err != nil {
			return reply{}, err
		}
		uri := c.uri
		if uri == "" {
			uri = newURI(k.path)
		}
		if err := firstError(
			func() error { return k.checkType(c, doc.text("type")) },
			func() error { return s.checkGivenETag(c, doc) },
			func() error { return keepFixed(c.doc, doc, "id") },
			func() error { return prepare(doc.set(object{"uri": uri, "id": idOf(uri), "type": nil})) },
		); err != nil {
			return reply{}, err
		}
		return replyOK(k.render(s.put(uri, doc), c.version))
	}
	s.handle(http.MethodPost, k.path, write)
	s.handle(http.MethodPut, k.path+"/{id}", write)
	s.handle(http.MethodDelete, k.path+"/{id}", s.deleteAtOnce)
}

func (s *Simulator) deleteAtOnce(c *call) (reply, error) {
	if err := s.checkGivenETag(c, nil); err != nil {
		return reply{}, err
	}
	if find(s.members(SNMPv3DestinationsPath), "userUri", c.uri) != nil {
		return reply{}, invalidSNMPv3User()
	}
	s.forget(c.uri)
	delete(s.passphrases, c.uri)
	return reply{status: http.StatusNoContent}, nil
}

// invalidSNMPv3User is also the answer to deleting a user that a destination has.
func invalidSNMPv3User() error {
	return invalid("INVALID_SNMPV3_USER", "The SNMPv3 user id is invalid.").advise("Provide a valid SNMPv3 user id and retry.")
}

func (s *Simulator) prepareSNMPv3Destination(doc object) error {
	user := s.docs[SNMPv3UsersPath+"/"+doc.text("userId")]
	if user == nil {
		return invalidSNMPv3User()
	}
	doc.set(object{"userUri": user.uri(), "engineId": nil, "trapType": "Trap"})
	return s.checkDestination(SNMPv3DestinationsPath, "destinationAddress", doc)
}

// prepareSNMPv3User takes the passphrases out. One that is not sent stays as it was.
func (s *Simulator) prepareSNMPv3User(doc object) error {
	if err := requireFields(doc, "userName", "securityLevel"); err != nil {
		return err
	}
	needed, known := securityLevels[doc.text("securityLevel")]
	if !known {
		return invalid("INVALID_ENUM_VALUE", "The security level %q is not valid.", doc.text("securityLevel"))
	}
	if s.anotherHas(SNMPv3UsersPath, "userName", doc) {
		return invalid("DUPLICATE_NAME", "The SNMPv3 user %s already exists.", doc.text("userName"))
	}
	passphrases := object{}
	for _, purpose := range []string{"authentication", "privacy"} {
		protocol, passphrase := purpose+"Protocol", purpose+"Passphrase"
		switch {
		case slices.Contains(needed, purpose):
			if !s.switches.RefuseNullPasswords {
				doc.fill(s.passphrases[doc.uri()].pick(passphrase))
			}
			if err := requireFields(doc, protocol); err != nil {
				return err
			}
			// A loaded user has passphrases that the simulator was not told.
			if text := doc.text(passphrase); len(text) < shortestPassphrase && (text != "" || !s.loaded[doc.uri()]) {
				return invalid("INVALID_PASSPHRASE", "The %s is required, with at least %d characters.", passphrase, shortestPassphrase)
			}
		case doc.has(protocol) || doc.has(passphrase):
			return invalid("INVALID_PARAMETER", "The security level %q has no use for %s or %s.", doc.text("securityLevel"), protocol, passphrase)
		}
		passphrases[passphrase], doc[protocol] = doc[passphrase], orNull(doc.text(protocol))
		if !s.switches.EchoPasswords {
			doc[passphrase] = nil
		}
	}
	s.passphrases[doc.uri()] = passphrases
	return nil
}
