// Package access keeps a change from ending the provider's own login.
package access

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// Local is the name of the appliance's own accounts, among the directories.
const Local = "LOCAL"

// Domain returns the directory through which the provider logs in, or [Local].
// It is "" with a session token, which does not tell.
func Domain(ctx context.Context, call lifecycle.Call) (string, error) {
	domain, known := call.Client.LoginDomain()
	switch {
	case !known:
		return "", nil
	case domain != "":
		return domain, nil
	}
	doc, err := call.Read(ctx, oneview.LoginSettings.Collection)
	if err == nil {
		domain, err = jsondoc.NewPath("defaultLoginDomain.name").Text(doc, "")
	}
	if err == nil && domain == "" {
		err = errors.New("the login settings name no default directory")
	}
	if err != nil {
		return "", fmt.Errorf("whether it would lock the provider out cannot be checked, unless ov_domain is set: %w", client.Aside(err))
	}
	return domain, nil
}

// Keep refuses what is about to be done, such as "deleting it", if the provider logs in through the directory.
func Keep(ctx context.Context, call lifecycle.Call, directory, doing string) error {
	domain, err := Domain(ctx, call)
	switch {
	case err != nil:
		return err
	case domain == "":
		WarnOfToken(call, fmt.Sprintf("If it comes from a login through %q, %s can lock it out.", directory, doing))
	case strings.EqualFold(domain, strings.TrimSpace(directory)):
		return refusal(domain, doing)
	}
	return nil
}

func refusal(domain, doing string) error {
	other := `as a local administrator, with ov_domain = "LOCAL"`
	if strings.EqualFold(domain, Local) {
		other = "as an administrator of a directory, with its name in ov_domain"
	}
	return fmt.Errorf("the provider logs in through %q, so %s could lock this run and later ones out.\n\n"+
		"Make the change through a provider that logs in %s", domain, doing, other)
}

// WarnOfToken says, in a plan, what cannot be ruled out.
func WarnOfToken(call lifecycle.Call, risk string) {
	if call.Planning {
		call.Warn("this may end the provider's own access", "The provider cannot tell whose session ov_session_token is. "+risk)
	}
}

// KeepTrust refuses to remove certificates, each in base64Data, by which the appliance
// trusts a server of the provider's own directory.
func KeepTrust(ctx context.Context, call lifecycle.Call, details ...jsondoc.Object) error {
	domain, err := Domain(ctx, call)
	if err != nil || strings.EqualFold(domain, Local) {
		return err
	}
	directories, err := call.Client.Members(ctx, oneview.Directories)
	if err != nil {
		return fmt.Errorf("whether it would lock the provider out cannot be checked: %w", client.Aside(err))
	}
	for _, directory := range directories {
		name := directory.String("name")
		if domain != "" && !strings.EqualFold(name, domain) {
			continue
		}
		relies, err := reliesOn(ctx, call.Client, directory, certificatesIn(details))
		if err != nil && domain != "" {
			return fmt.Errorf("%w.\n\nIt could not be checked: %w", refusal(domain, "removing a certificate"), client.Aside(err))
		}
		if relies || err != nil {
			return Keep(ctx, call, name, "removing the certificate by which that directory is trusted")
		}
	}
	return nil
}

// reliesOn has the appliance fetch each server's chain, and follows that through the trusted authorities.
func reliesOn(ctx context.Context, c *client.Client, doc jsondoc.Object, going []*x509.Certificate) (bool, error) {
	directory, err := jsondoc.View[oneview.Directory](doc)
	if err != nil {
		return false, err
	}
	var chain, trusted []*x509.Certificate
	for _, server := range directory.Servers {
		address := net.JoinHostPort(server.Host, cmp.Or(server.Port, oneview.DirectoryPort))
		shown, err := c.Get(ctx, oneview.OwnCertificate.Collection+"/remote/"+url.PathEscape(address))
		if err != nil {
			return false, err
		}
		found := certificatesIn(shown.Objects("certificateDetails"))
		if chain = append(chain, found...); len(found) == 0 {
			return false, fmt.Errorf("the appliance has fetched no certificate from %s", address)
		}
	}
	authorities, err := c.Members(ctx, oneview.Authorities)
	for _, authority := range authorities {
		trusted = append(trusted, certificatesIn([]jsondoc.Object{authority.Object("certificateDetails")})...)
	}
	trusted = append(trusted, going...)
	for i := 0; i < len(chain); i++ {
		for _, issuer := range trusted {
			if bytes.Equal(issuer.RawSubject, chain[i].RawIssuer) && !slices.ContainsFunc(chain, issuer.Equal) {
				chain = append(chain, issuer)
			}
		}
	}
	return slices.ContainsFunc(going, func(c *x509.Certificate) bool { return slices.ContainsFunc(chain, c.Equal) }), err
}

// certificatesIn leaves out what cannot be read, which vouches for nothing.
func certificatesIn(details []jsondoc.Object) (all []*x509.Certificate) {
	for _, detail := range details {
		parsed, _ := client.ParseCertificates(detail.String("base64Data"))
		all = append(all, parsed...)
	}
	return all
}
