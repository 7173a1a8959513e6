package client

import (
	"context"
	"crypto/x509"
	"errors"
	"sync/atomic"
)

// MayWrite says why an operation may not write, to OneView or to a device that it manages.
func (c *Client) MayWrite(ctx context.Context) error {
	gate, _ := ctx.Value(gateKey{}).(*atomic.Bool)
	gateOpen := gate != nil && gate.Load()
	switch {
	case c.config.ReadOnly:
		return errors.New("ov_read_only is true. To allow changes, set it to false, or unset it and ONEVIEW_OV_READ_ONLY")
	case c.config.Gated && !gateOpen:
		return errors.New("it has not passed the check for harm. This is a bug in the provider")
	}
	return nil
}

// VerifyDevice checks another host's certificates against [Config.CACertificate], or
// the system's authorities. [Config.SkipVerify] is only for the appliance.
func (c *Client) VerifyDevice(chain []*x509.Certificate, host string) error {
	trusted, err := loadCertificates(c.config.CACertificate)
	if err == nil {
		err = verify(chain, trusted, host)
	}
	if untrusted, ok := errors.AsType[*untrustedError](err); ok {
		return untrusted.reason
	}
	return err
}
