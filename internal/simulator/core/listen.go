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
	"sync/atomic"
	"time"
)

// Listener serves HTTPS with a self-signed certificate for 127.0.0.1, ::1 and localhost.
type Listener struct {
	// Address is a host and a port.
	Address string
	// Certificate is in PEM form.
	Certificate []byte
	server      *http.Server
	shown       *atomic.Pointer[tls.Certificate]
}

// NewListener serves on addr, such as "127.0.0.1:0", until Close.
func NewListener(addr, commonName string, handler http.Handler) (*Listener, error) {
	certificate, err := selfSignedCertificate(commonName)
	if err != nil {
		return nil, fmt.Errorf("making a certificate: %w", err)
	}
	shown := new(atomic.Pointer[tls.Certificate])
	shown.Store(&certificate)
	socket, err := tls.Listen("tcp", addr, &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return shown.Load(), nil },
		MinVersion:     tls.VersionTLS12,
		// Tests shake hands thousands of times, and the post-quantum default is slower.
		CurvePreferences: []tls.CurveID{tls.X25519, tls.CurveP256},
	})
	if err != nil {
		return nil, err
	}
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: time.Minute,
		// A client that distrusts the certificate is not the server's error.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	go func() { _ = server.Serve(socket) }()
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	return &Listener{Address: reachable(socket.Addr()), Certificate: encoded, server: server, shown: shown}, nil
}

// Close drops every connection. The listener may be nil.
func (l *Listener) Close() {
	if l != nil {
		_ = l.server.Close()
	}
}

// Listen serves the appliance with a [Listener].
func (s *Engine) Listen(addr string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listener != nil {
		return errors.New("the simulator is already listening")
	}
	listener, err := NewListener(addr, "OneView simulator", s)
	if err == nil {
		s.listener, s.url, s.certificate = listener, "https://"+listener.Address, listener.Certificate
	}
	return err
}

// URL is the endpoint, such as "https://127.0.0.1:8443". It is empty before Listen.
func (s *Engine) URL() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.url
}

// ShownCertificate is [Engine.CertificatePEM] for a handler, which has the lock.
func (s *Engine) ShownCertificate() string { return string(s.certificate) }

// ShowCertificate gives every new connection another certificate. The caller has the lock.
func (s *Engine) ShowCertificate(certificate *tls.Certificate) {
	s.certificate = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})
	if s.listener != nil {
		s.listener.shown.Store(certificate)
	}
}

// CertificatePEM is the certificate that Listen made, or that has been installed since.
func (s *Engine) CertificatePEM() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.certificate)
}

// Close stops listening and drops every connection. The appliance keeps its
// state and may listen again, with a new certificate.
func (s *Engine) Close() {
	s.mu.Lock()
	listener := s.listener
	s.listener = nil
	s.mu.Unlock()
	listener.Close()
}

// reachable turns a wildcard address into one that the certificate covers.
func reachable(addr net.Addr) string {
	tcp, ok := addr.(*net.TCPAddr)
	if ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("127.0.0.1:%d", tcp.Port)
	}
	return addr.String()
}

func selfSignedCertificate(commonName string) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: commonName},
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
