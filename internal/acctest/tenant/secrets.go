package tenant

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"slices"
	"sync"

	"terraform-provider-oneview/internal/jsondoc"
)

// secretKeys are where a write sets what somebody could log in with.
var secretKeys = []string{
	"password", "currentPassword", "authenticationPassphrase", "privacyPassphrase", "readCommunity",
}

// secrets keeps the tests' passwords and certificates from the appliance, since anybody can
// read them, or their keys, in the source. Each gets a random stand-in that lasts for one test.
type secrets struct {
	mu sync.Mutex
	// Both are keyed by [canonical] text.
	actual, shown map[string]string
}

func newSecrets() *secrets {
	return &secrets{actual: map[string]string{}, shown: map[string]string{}}
}

// canonical ignores the line breaks of a certificate, which an appliance may change.
func canonical(text string) string {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		return string(block.Bytes)
	}
	return text
}

// replaceSecrets leaves a lent device's own login alone.
func (t *Tenant) replaceSecrets(r request) (err error) {
	if r.device != nil {
		return nil
	}
	replace := func(text string, invent func(string) (string, error)) string {
		standIn, failure := t.secrets.standIn(text, invent)
		if failure != nil {
			err = failure
		}
		return standIn
	}
	mapStrings(r.body, "", func(key, text string) string {
		switch {
		case key == "base64Data":
			return replace(text, reissue)
		case slices.Contains(secretKeys, key):
			return replace(text, t.newPassword)
		}
		return text
	})
	for _, settings := range append(objectsAt(r.body, "snmpConfiguration"), r.object()) {
		for _, credential := range objectsAt(settings, "snmpUsers", "userCredentials") {
			credential["value"] = mapStrings(credential["value"], "", func(_, text string) string {
				return replace(text, t.newPassword)
			})
		}
	}
	return err
}

func (s *secrets) standIn(text string, invent func(string) (string, error)) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if actual, known := s.actual[canonical(text)]; known || text == "" {
		return actual, nil
	}
	actual, err := invent(text)
	if err == nil {
		s.actual[canonical(text)], s.shown[canonical(actual)] = actual, text
	}
	return actual, err
}

// original returns the test's text for a stand-in.
func (s *secrets) original(text string) (_ string, isStandIn bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shown, isStandIn := s.shown[canonical(text)]
	return shown, isStandIn
}

// keepPresented lets the certificates of a lent device through, since only it has their keys.
func (s *secrets) keepPresented(chain jsondoc.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, detail := range chain.Objects("certificateDetails") {
		certificate := detail.String("base64Data")
		s.actual[canonical(certificate)] = certificate
	}
}

// newPassword has every class of character that a password policy may ask for.
func (t *Tenant) newPassword(string) (string, error) {
	password := "Aa1_" + rand.Text()
	t.client.KeepSecret(password)
	return password, nil
}

// reissue returns the same certificate with a new key, which is thrown away.
func reissue(text string) (string, error) {
	certificate, err := x509.ParseCertificate([]byte(canonical(text)))
	if err != nil {
		return "", refusal(fmt.Sprintf("sends a certificate that cannot be given a new key: %v", err))
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return "", err
	}
	certificate.PublicKey, certificate.SignatureAlgorithm = key.Public(), x509.ECDSAWithSHA256
	der, err := x509.CreateCertificate(rand.Reader, certificate, certificate, key.Public(), key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), err
}
