package hardware

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const freeState = "NoProfileApplied"

// Pool hands out free servers. The appliance reserves nothing, so it remembers
// those that the run has taken. There is one in each [lifecycle.Run].
type Pool struct{ taken sync.Map }

// Wanted describes the servers that a profile can go to.
type Wanted struct {
	TypeURI, GroupURI string
	// Filters are in the appliance's syntax.
	Filters []string
	// Flaw, if set, says why a server that fits should be passed over.
	Flaw func(ctx context.Context, uri string) (string, error)
}

// ErrNoneFree says that no server can be picked.
var ErrNoneFree = errors.New("no free server fits the profile's hardware type and enclosure group")

// Reserve keeps a server that a profile names from being picked for another.
func (p *Pool) Reserve(uri string) { p.taken.Store(uri, true) }

// Release returns a server that a failed write did not use.
func (p *Pool) Release(uri string) { p.taken.Delete(uri) }

// Take picks a server that is free, healthy and off.
func (p *Pool) Take(ctx context.Context, c *client.Client, wanted Wanted) (jsondoc.Object, error) {
	servers, err := wanted.List(ctx, c)
	if err != nil {
		return nil, err
	}
	var passedOver []string
	for _, server := range servers {
		if _, taken := p.taken.Load(server.String("uri")); taken {
			continue
		}
		flaw := unfit(server)
		if flaw == "" && wanted.Flaw != nil {
			if flaw, err = wanted.Flaw(ctx, server.String("uri")); err != nil {
				return nil, err
			}
		}
		if flaw != "" {
			passedOver = append(passedOver, fmt.Sprintf("%q %s", Name(server), flaw))
		} else if _, taken := p.taken.LoadOrStore(server.String("uri"), true); !taken {
			return server, nil
		}
	}
	text := ""
	if len(wanted.Filters) > 0 {
		text += fmt.Sprintf(", and hw_filter %q", wanted.Filters)
	}
	if len(passedOver) > 0 {
		text += ". Passed over: " + strings.Join(passedOver[:min(len(passedOver), 10)], "; ")
	}
	return nil, fmt.Errorf("%w%s", ErrNoneFree, text)
}

// unfit says why a server without a profile should not be picked, if it should not.
func unfit(server jsondoc.Object) string {
	addresses, _ := iloAddresses(server)
	switch {
	case server.String("status") != "OK":
		return fmt.Sprintf("has the status %q", server.String("status"))
	case !IsOff(server):
		return "is not off, so it may be in use"
	case server.Bool("maintenanceMode"):
		return "is in maintenance mode"
	case len(addresses) == 0:
		return "has no iLO address"
	}
	return ""
}

// IsFree reports whether no profile has a server, or is on its way to it.
func IsFree(server jsondoc.Object) bool {
	return server.String("serverProfileUri") == "" && server.String("state") == freeState
}

func (w Wanted) fits(server jsondoc.Object) bool {
	return IsFree(server) && server.String("uri") != "" && server.String("serverHardwareTypeUri") == w.TypeURI &&
		(w.GroupURI == "" || server.String("serverGroupUri") == w.GroupURI)
}

// List returns the free servers that fit.
func (w Wanted) List(ctx context.Context, c *client.Client) ([]jsondoc.Object, error) {
	filters := []string{"serverHardwareTypeUri='" + w.TypeURI + "'", "state='" + freeState + "'"}
	if w.GroupURI != "" {
		filters = append(filters, "serverGroupUri='"+w.GroupURI+"'")
	}
	servers, err := c.List(ctx, Servers.Collection, url.Values{"filter": append(filters, w.Filters...), "count": {"256"}})
	if err != nil {
		return nil, fmt.Errorf("listing the free servers: %w", err)
	}
	servers = slices.DeleteFunc(servers, func(server jsondoc.Object) bool { return !w.fits(server) })
	for _, filter := range w.Filters {
		if servers, err = enforce(ctx, c, filter, servers); err != nil {
			return nil, err
		}
	}
	return servers, nil
}

var equality = regexp.MustCompile(`^\s*"?\s*([\w.]+)\s*(?:=|\seq\s)\s*(?:'([^']*)'|([\w.]+))\s*"?\s*$`)

// enforce makes sure of a filter, since an appliance may ignore one in silence,
// and a profile on the wrong server wipes its disks.
func enforce(ctx context.Context, c *client.Client, filter string, servers []jsondoc.Object) ([]jsondoc.Object, error) {
	if match := equality.FindStringSubmatch(filter); match != nil && !strings.EqualFold(match[3], "NULL") {
		return slices.DeleteFunc(servers, func(server jsondoc.Object) bool {
			value, _ := jsondoc.NewPath(match[1]).Get(server, "")
			return value == nil || !strings.EqualFold(fmt.Sprint(value), match[2]+match[3])
		}), nil
	}
	// No server is in both states, so any member shows that filters are ignored.
	page, err := c.GetShared(ctx, Servers.Collection+"?"+url.Values{"filter": {"state='Removed'", "state='" + freeState + "'"}, "count": {"1"}}.Encode())
	if err == nil && len(page.Objects("members")) > 0 {
		err = fmt.Errorf("this appliance ignores filters, and the provider cannot apply %q itself. Use filters of the form attribute='value'", filter)
	}
	return servers, err
}

// LostRace reports whether a write failed because another profile took the server.
func LostRace(ctx context.Context, c *client.Client, uri string, err error) bool {
	refusal, ok := errors.AsType[*client.APIError](err)
	if !ok || errors.Is(err, client.ErrUncertain) {
		return false
	}
	if slices.ContainsFunc([]string{"ProfileAlreadyExistsInServer", "AssignProfileToDeviceBayError", "EnclosureBayUnavailableForProfile"}, refusal.HasCode) {
		return true
	}
	server, err := c.Get(ctx, uri)
	return err == nil && !IsFree(server)
}
