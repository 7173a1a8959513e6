package profile

import (
	"cmp"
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
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// pool hands out free servers. The appliance reserves nothing, so it remembers
// those that the run has taken.
type pool struct {
	// taken has their URIs, and picked the server of each profile, by its name.
	taken, picked sync.Map
}

func poolOf(run *lifecycle.Run) *pool { return lifecycle.Shared[pool](run) }

// wanted describes the servers that a profile can go to. Filters are in the appliance's syntax.
type wanted struct {
	typeURI, groupURI string
	filters           []string
	// These are the least that will do.
	cores, memoryGB int64
}

var errNoneFree = errors.New("no free server fits the profile's hardware type and enclosure group")

// reserve keeps a server that a profile names from being picked for another.
func (p *pool) reserve(uri string) { p.taken.Store(uri, true) }

func (p *pool) pickedFor(owner string) oneview.Server {
	value, _ := p.picked.Load(owner)
	server, _ := value.(oneview.Server)
	return server
}

// giveUp forgets a pick that somebody else has taken.
func (p *pool) giveUp(owner string) { p.picked.Delete(owner) }

// release returns a pick that a failed write did not use.
func (p *pool) release(owner string) {
	p.taken.Delete(p.pickedFor(owner).URI)
	p.giveUp(owner)
}

// take picks a server that is free, healthy and off, unless the owner has one.
// FlawOf, if set, says why else a server should be passed over.
func (p *pool) take(
	ctx context.Context, c *client.Client, owner string, w wanted, flawOf func(oneview.Server) (string, error),
) (oneview.Server, error) {
	if server := p.pickedFor(owner); server.URI != "" {
		return server, nil
	}
	servers, err := w.list(ctx, c)
	var passedOver []string
	for _, server := range servers {
		if _, taken := p.taken.Load(server.URI); taken {
			continue
		}
		flaw := w.unfit(server)
		if flaw == "" && flawOf != nil {
			if flaw, err = flawOf(server); err != nil {
				break
			}
		}
		if flaw != "" {
			passedOver = append(passedOver, fmt.Sprintf("%q %s", server.Label(), flaw))
		} else if _, taken := p.taken.LoadOrStore(server.URI, true); !taken {
			p.picked.Store(owner, server)
			return server, nil
		}
	}
	return oneview.Server{}, cmp.Or(err, w.noneFree(passedOver))
}

func (w wanted) noneFree(passedOver []string) error {
	detail := ""
	if len(w.filters) > 0 {
		detail += fmt.Sprintf(", and hw_filter %q", w.filters)
	}
	if len(passedOver) > 0 {
		detail += ". Passed over: " + strings.Join(passedOver[:min(len(passedOver), 10)], "; ")
	}
	return fmt.Errorf("%w%s", errNoneFree, detail)
}

// unfit says why a server without a profile should not be picked, if it should not.
func (w wanted) unfit(server oneview.Server) string {
	addresses, _ := oneview.ILOAddresses(server.Settings)
	cores := server.Settings.Int("processorCount") * server.Settings.Int("processorCoreCount")
	memoryGB := server.Settings.Int("memoryMb") / 1024
	switch {
	case cores < w.cores:
		return fmt.Sprintf("has %d cores, fewer than min_cores", cores)
	case memoryGB < w.memoryGB:
		return fmt.Sprintf("has %d GiB of memory, less than min_memory_gb", memoryGB)
	case server.Status != "OK":
		return fmt.Sprintf("has the status %q", server.Status)
	case !server.Off():
		return "is not off, so it may be in use"
	case server.Settings.Bool("maintenanceMode"):
		return "is in maintenance mode"
	case len(addresses) == 0:
		return "has no iLO address"
	}
	return ""
}

func (w wanted) fits(server oneview.Server) bool {
	inGroup := w.groupURI == "" || server.GroupURI == w.groupURI
	return server.Free() && server.URI != "" && server.TypeURI == w.typeURI && inGroup
}

// list returns the free servers that fit.
func (w wanted) list(ctx context.Context, c *client.Client) ([]oneview.Server, error) {
	filters := []string{"serverHardwareTypeUri='" + w.typeURI + "'", freeFilter}
	if w.groupURI != "" {
		filters = append(filters, "serverGroupUri='"+w.groupURI+"'")
	}
	docs, err := c.List(ctx, oneview.Servers.Collection,
		url.Values{"filter": append(filters, w.filters...), "count": {"256"}})
	if err != nil {
		return nil, fmt.Errorf("listing the free servers: %w", err)
	}
	for _, filter := range w.filters {
		if docs, err = enforce(ctx, c, filter, docs); err != nil {
			return nil, err
		}
	}
	servers, err := jsondoc.Views[oneview.Server](docs)
	return slices.DeleteFunc(servers, func(server oneview.Server) bool { return !w.fits(server) }), err
}

const freeFilter = "state='" + oneview.FreeState + "'"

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
	query := url.Values{"filter": {"state='Removed'", freeFilter}, "count": {"1"}}
	page, err := c.GetShared(ctx, oneview.Servers.Collection+"?"+query.Encode())
	if err == nil && len(page.Objects("members")) > 0 {
		err = fmt.Errorf("this appliance ignores filters, and the provider cannot apply %q itself. Use filters of the form attribute='value'", filter)
	}
	return servers, err
}
