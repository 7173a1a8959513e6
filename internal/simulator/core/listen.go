package core

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"time"
)

// Listen serves HTTPS on addr, such as "127.0.0.1:0", until Close. The
// certificate is self-signed, for 127.0.0.1, ::1 and localhost.
func (s *Engine) Listen(addr string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server != nil {
		return errors.New("the simulator is already listening")
	}
	certificate, err := selfSignedCertificate()
	if err != nil {
		return fmt.Errorf("making a certificate: %w", err)
	}
	listener, err := tls.Listen("tcp", addr, &tls.Config{
		Certificates: []tls.Certificate{certificate},
		MinVersion:   tls.VersionTLS12,
	})
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: time.Minute,
		// A client that distrusts the certificate is not the server's error.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	s.server = server
	s.url = "https://" + reachable(listener.Addr())
	s.certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	go func() { _ = server.Serve(listener) }()
	return nil
}

// URL is the endpoint, such as "https://127.0.0.1:8443". It is empty before Listen.
func (s *Engine) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.url
}

// CertificatePEM is the certificate that Listen made.
func (s *Engine) CertificatePEM() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.certificate)
}

// Close stops listening and drops every connection. The appliance keeps its
// state and may listen again, with a new certificate.
func (s *Engine) Close() {
	s.mu.Lock()
	server := s.server
	s.server = nil
	s.mu.Unlock()
	if server != nil {
		_ = server.Close()
	}
}

// reachable turns a wildcard address into one that the certificate covers.
func reachable(addr net.Addr) string {
	tcp, ok := addr.(*net.TCPAddr)
	if ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", tcp.Port)
	}
	return addr.String()
}

func selfSignedCertificate() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "OneView simulator"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
