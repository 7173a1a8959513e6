package appliance

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/devices"
	"terraform-provider-oneview/internal/simulator/rest"
)

const (
	defaultTrapPort    = 162
	shortestPassphrase = 8
)

var (
	snmpV1Destinations = core.Kind{
		Path: rest.SNMPv1DestinationsPath, PostedToURI: true,
		Shape: core.Record(core.Texts("uri destination communityString"), core.Integers("port")),
	}
	snmpV3Destinations = core.Kind{
		Path: rest.SNMPv3DestinationsPath, Types: map[int]string{0: "Destination"},
		Shape: core.Record(core.StampFields, core.Texts("id destinationAddress userId userUri engineId trapType"),
			core.Integers("port")),
	}
	snmpV3Users = core.Kind{
		Path: rest.SNMPv3UsersPath, Types: map[int]string{0: "Users"},
		Shape: core.Record(core.StampFields,
			core.Texts("id userName securityLevel authenticationPassphrase privacyPassphrase"),
			core.Enum("authenticationProtocol", "MD5 SHA1 SHA256 SHA384 SHA512"),
			core.Enum("privacyProtocol", "AES-128 AES-192 AES-256 DES 3DES")),
	}
	// securityLevels gives what each level needs a protocol and a passphrase for.
	securityLevels = map[string][]string{
		"None": nil, "Authentication": {"authentication"}, "Authentication and privacy": {"authentication", "privacy"},
	}
)

// Passphrases returns what an SNMPv3 user's document does not show.
func (s *Family) Passphrases(uri string) (authentication, privacy string) {
	s.LockFor("Passphrases")
	defer s.Unlock()
	return s.passphrases[uri].Text("authenticationPassphrase"), s.passphrases[uri].Text("privacyPassphrase")
}

func (s *Family) serveSNMP() {
	s.serveSNMPv1Destinations()
	s.serveSNMPv3(new(snmpV3Users), s.prepareSNMPv3User)
	s.serveSNMPv3(new(snmpV3Destinations), s.prepareSNMPv3Destination)
	s.Handle(http.MethodPost, rest.SNMPv3DestinationsPath+"/validation", func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeObject(c, core.Record(core.Texts("destinationAddress"), core.TextLists("existingDestinations")))
		if err != nil {
			return core.Reply{}, err
		}
		if slices.Contains(doc.Texts("existingDestinations"), doc.Text("destinationAddress")) {
			return core.Reply{}, destinationExists(doc.Text("destinationAddress"))
		}
		return core.Reply{Status: http.StatusNoContent}, s.checkDestination(rest.SNMPv3DestinationsPath, "destinationAddress",
			doc)
	})
}

// serveSNMPv1Destinations serves documents that have no type, eTag or times, at
// ids which the client chooses.
func (s *Family) serveSNMPv1Destinations() {
	k := new(snmpV1Destinations)
	s.Kinds[k.Path] = k
	bare := func(doc core.Object) core.Object {
		doc = maps.Clone(doc)
		doc.Remove("category", "eTag", "created", "modified")
		return doc
	}
	write := func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeObject(c, k.Shape, bare(c.Doc))
		if err != nil {
			return core.Reply{}, err
		}
		if err := s.checkSNMPv1Destination(c, doc.Set(core.Object{"uri": c.Path})); err != nil {
			return core.Reply{}, err
		}
		return core.ReplyOK(bare(s.Put(c.Path, doc)))
	}
	s.Handle(http.MethodGet, k.Path, func(c *core.Call) (core.Reply, error) {
		members := s.Members(k.Path)
		for i, doc := range members {
			members[i] = bare(doc)
		}
		return s.Page(c, k, members)
	})
	s.Handle(http.MethodGet, k.Path+"/{id}", func(c *core.Call) (core.Reply, error) { return core.ReplyOK(bare(c.Doc)) })
	s.Handle(http.MethodPost, k.Path+"/{id}", write)
	s.Handle(http.MethodPut, k.Path+"/{id}", write)
	s.Handle(http.MethodDelete, k.Path+"/{id}", s.deleteAtOnce)
	s.Handle(http.MethodPost, k.Path+"/validation", func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeObject(c, k.Shape)
		if err != nil {
			return core.Reply{}, err
		}
		return core.Reply{Status: http.StatusNoContent}, s.checkDestination(k.Path, "destination", doc)
	})
}

func (s *Family) checkSNMPv1Destination(c *core.Call, doc core.Object) error {
	id, err := strconv.Atoi(core.IDOf(c.Path))
	if err != nil || id < 1 || strconv.Itoa(id) != core.IDOf(c.Path) {
		return core.Invalid("INVALID_PARAMETER", "The id must be an integer greater than 0.")
	}
	if c.Method == http.MethodPost && c.Doc != nil {
		return core.Invalid("DUPLICATE_ID", "A trap destination with the id %s already exists.", core.IDOf(c.Path))
	}
	if err := core.RequireFields(doc, "communityString"); err != nil {
		return err
	}
	return s.checkDestination(rest.SNMPv1DestinationsPath, "destination", doc)
}

// checkDestination also fills in the port.
func (s *Family) checkDestination(collection, addressKey string, doc core.Object) error {
	address := doc.Text(addressKey)
	if err := devices.CheckHostSyntax(address); err != nil {
		return err
	}
	port := doc.Fill(core.Object{"port": defaultTrapPort}).Number("port")
	if port < 1 || port > 65535 {
		return core.Invalid("INVALID_PARAMETER", "The port must be from 1 to 65535.")
	}
	if s.anotherHas(collection, addressKey, doc) {
		return destinationExists(address)
	}
	return nil
}

func destinationExists(address string) error {
	return core.Invalid("DUPLICATE_DESTINATION", "The trap destination %s already exists.", address)
}

// anotherHas reports whether another member has doc's text at key, in any letter case.
func (s *Family) anotherHas(collection, key string, doc core.Object) bool {
	return slices.ContainsFunc(s.Members(collection), func(other core.Object) bool {
		return other.URI() != doc.URI() && strings.EqualFold(other.Text(key), doc.Text(key))
	})
}

// serveSNMPv3 serves a kind that is written with no task, and with no need of an eTag.
func (s *Family) serveSNMPv3(k *core.Kind, prepare func(doc core.Object) error) {
	s.ServeReads(k)
	write := func(c *core.Call) (core.Reply, error) {
		doc, err := s.DecodeObject(c, k.Shape, c.Doc)
		if err != nil {
			return core.Reply{}, err
		}
		uri := c.URI
		if uri == "" {
			uri = core.NewURI(k.Path)
		}
		if err := core.FirstError(
			func() error { return k.CheckType(c, doc.Text("type")) },
			func() error { return s.CheckGivenETag(c, doc) },
			func() error { return core.KeepFixed(c.Doc, doc, "id") },
			func() error { return prepare(doc.Set(core.Object{"uri": uri, "id": core.IDOf(uri), "type": nil})) },
		); err != nil {
			return core.Reply{}, err
		}
		return core.ReplyOK(k.Render(s.Put(uri, doc), c.Version))
	}
	s.Handle(http.MethodPost, k.Path, write)
	s.Handle(http.MethodPut, k.Path+"/{id}", write)
	s.Handle(http.MethodDelete, k.Path+"/{id}", s.deleteAtOnce)
}

func (s *Family) deleteAtOnce(c *core.Call) (core.Reply, error) {
	if err := s.CheckGivenETag(c, nil); err != nil {
		return core.Reply{}, err
	}
	if core.Find(s.Members(rest.SNMPv3DestinationsPath), "userUri", c.URI) != nil {
		return core.Reply{}, invalidSNMPv3User()
	}
	s.Forget(c.URI)
	delete(s.passphrases, c.URI)
	return core.Reply{Status: http.StatusNoContent}, nil
}

// invalidSNMPv3User is also the answer to deleting a user that a destination has.
func invalidSNMPv3User() error {
	return core.Invalid("INVALID_SNMPV3_USER", "The SNMPv3 user id is invalid.").
		Advise("Provide a valid SNMPv3 user id and retry.")
}

func (s *Family) prepareSNMPv3Destination(doc core.Object) error {
	user := s.Docs[rest.SNMPv3UsersPath+"/"+doc.Text("userId")]
	if user == nil {
		return invalidSNMPv3User()
	}
	doc.Set(core.Object{"userUri": user.URI(), "engineId": nil, "trapType": "Trap"})
	return s.checkDestination(rest.SNMPv3DestinationsPath, "destinationAddress", doc)
}

// prepareSNMPv3User takes the passphrases out. One that is not sent stays as it was.
func (s *Family) prepareSNMPv3User(doc core.Object) error {
	if err := core.RequireFields(doc, "userName"); err != nil {
		return err
	}
	doc.Fill(s.Docs[doc.URI()].Pick("securityLevel")).Fill(core.Object{"securityLevel": "None"})
	needed, known := securityLevels[doc.Text("securityLevel")]
	if !known {
		return core.Invalid("INVALID_ENUM_VALUE", "The security level %q is not valid.", doc.Text("securityLevel"))
	}
	if s.anotherHas(rest.SNMPv3UsersPath, "userName", doc) {
		return core.Invalid("DUPLICATE_NAME", "The SNMPv3 user %s already exists.", doc.Text("userName"))
	}
	passphrases := core.Object{}
	for _, purpose := range []string{"authentication", "privacy"} {
		protocol, passphrase := purpose+"Protocol", purpose+"Passphrase"
		switch {
		case slices.Contains(needed, purpose):
			if !s.Switches.RefuseNullPasswords {
				doc.Fill(s.passphrases[doc.URI()].Pick(passphrase))
			}
			if err := core.RequireFields(doc, protocol); err != nil {
				return err
			}
			// A loaded user has passphrases that the simulator was not told.
			text := doc.Text(passphrase)
			isKnown := text != "" || !s.Loaded[doc.URI()]
			if len(text) < shortestPassphrase && isKnown {
				return core.Invalid("INVALID_PASSPHRASE", "The %s is required, with at least %d characters.", passphrase,
					shortestPassphrase)
			}
		case doc.Has(protocol) || doc.Has(passphrase):
			return core.Invalid("INVALID_PARAMETER", "The security level %q has no use for %s or %s.", doc.Text("securityLevel"),
				protocol, passphrase)
		}
		passphrases[passphrase], doc[protocol] = doc[passphrase], core.OrNull(doc.Text(protocol))
		if !s.Switches.EchoPasswords {
			doc[passphrase] = nil
		}
	}
	s.passphrases[doc.URI()] = passphrases
	return nil
}
