package hypervisor

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/impact"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

func hostsAttribute() schema.SetAttribute {
	hosts := attrs.SetOf(attrs.Trimmed("Names or URIs of the servers to add as hosts. OneView gives each a profile from the cluster's template, " +
		"which may wipe its disks, so that needs `allow_data_loss`. Each must be off, and have no profile. Taking one out leaves its host as it is."))
	hosts.Computed = false
	return hosts
}

// hostOrders adds the servers that are new in hosts. One that has its profile is not added again.
func hostOrders(ctx context.Context, in clusterInput, req lifecycle.Request) ([]lifecycle.Order, error) {
	var earlier []string
	if in.Prior != nil {
		earlier = mapper.Strings(in.Prior.Hosts)
	}
	wanted := mapper.Strings(in.Plan.Hosts)
	if gone := impact.Without(earlier, wanted); len(gone) > 0 && in.Planning && !in.Undecided("hosts") {
		in.Warn("a server that leaves hosts stays in the cluster", "Remove "+strings.Join(gone, " and ")+" in OneView.")
	}
	template := req.Doc.Object("hypervisorHostProfileTemplate").String("serverProfileTemplateUri")
	order := lifecycle.Order{Name: "the adding of hosts", Arguments: []string{"hosts"}}
	var requests []jsondoc.Object
	for _, name := range impact.Without(wanted, earlier) {
		server, err := freeServer(ctx, in, name, template)
		if err != nil {
			return nil, &lifecycle.ArgumentError{Argument: "hosts", Err: err}
		}
		if server.URI == "" {
			continue
		}
		requests = append(requests, jsondoc.Object{"serverHardwareUri": server.URI})
		order.Impact = append(order.Impact, impact.Item{
			Kind: impact.DataLoss, What: fmt.Sprintf("whatever is on the disks of %q", server.Label()),
			Why: "it is deployed as a host",
		})
	}
	if in.Undecided("hosts") {
		order.Impact = append(order.Impact, impact.Item{
			Kind: impact.DataLoss, What: "the disks of any new host", Why: "hosts is not known until the apply", Unsure: true,
		})
	}
	if len(order.Impact) == 0 {
		return nil, nil
	}
	order.Send = func(ctx context.Context, uri string) (lifecycle.Notes, error) {
		return nil, lifecycle.Final(addHosts(ctx, in, uri, requests))
	}
	return []lifecycle.Order{order}, nil
}

// freeServer returns none for a server that is a host already.
func freeServer(ctx context.Context, in clusterInput, name, template string) (oneview.Server, error) {
	server, err := in.FindServer(ctx, types.StringValue(name))
	if err != nil {
		return server, err
	}
	if server.ProfileURI == "" && !server.Off() {
		return server, fmt.Errorf("%q is not off, so it may be in use. Shut it down first", server.Label())
	}
	profile, err := oneview.Read[oneview.Profile](ctx, in.Read, server.ProfileURI)
	switch {
	case err != nil, profile.URI == "":
		return server, err
	case template == "" || profile.TemplateURI != template || len(in.Before.Strings("hypervisorHostProfileUris")) == 0:
		return server, fmt.Errorf("%q has the profile %s, and is no host of this cluster", server.Label(), profile.URI)
	}
	in.Warn("a server in hosts is not added",
		fmt.Sprintf("%q has a profile from the cluster's template, so it is taken to be a host already.", server.Label()))
	return oneview.Server{}, nil
}

func addHosts(ctx context.Context, in clusterInput, uri string, requests []jsondoc.Object) error {
	cluster, err := in.Client.Get(ctx, uri)
	if err != nil {
		return err
	}
	cluster.SetObjects("addHostRequests", requests)
	return in.Write(ctx, client.Request{Method: http.MethodPut, URI: uri, Body: cluster, ETag: cluster.String("eTag")})
}
