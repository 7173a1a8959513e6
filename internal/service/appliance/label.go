package appliance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

var labelSets = client.Kind{Noun: "set of labels", Collection: "/rest/labels/resources", NameKey: "resourceUri", Addressed: true, Annex: true}

type labelsModel struct {
	lifecycle.Base
	ResourceURI types.String              `tfsdk:"resource_uri" ov:"resourceUri,fixed"`
	Labels      mapper.Blocks[labelModel] `tfsdk:"labels"       ov:"labels"`
}

type labelModel struct {
	Name types.String `tfsdk:"name" ov:"name,key"`
	URI  types.String `tfsdk:"uri"  ov:"uri,key,assigned"`
}

type labelsChange = lifecycle.Change[labelsModel]

func labels() *lifecycle.Definition[labelsModel] {
	return &lifecycle.Definition[labelsModel]{
		Name: "label", Kind: labelSets, Unlisted: true, Complete: dropLeavingLabels, Send: sendLabels, Apply: checkLabelled,
		Adopts: func(plan *labelsModel) string {
			uri, _ := labelSets.URI(plan.ResourceURI.ValueString())
			return uri
		},
		Leaves: func(*labelsModel) *labelsModel { return &labelsModel{} },
		Schema: schema.Schema{
			MarkdownDescription: "Labels on one object, by which OneView can filter and search. " +
				"Labels that others give the object are kept. A destroy takes off those that this resource has.",
			Attributes: attrs.Join(stamps(), attrs.Map{
				"id":           attrs.ReadOnlyString("URI of the labelled object."),
				"resource_uri": attrs.Required(attrs.URI("URI of the object to label. Changing it moves the labels.")),
				"category":     attrs.ReadOnlyString("OneView's category of the labelled object."),
			}),
			Blocks: attrs.Blocks{"labels": attrs.List("A label on the object. One wholly empty block takes off all labels, those of others too.", attrs.Map{
				"name": attrs.Caseless("Name of the label. Use letters, digits and spaces. The label is made on first use."),
				"uri":  attrs.URI("URI of the label. It can be given in place of `name`, for a label that exists.", "/rest/labels"),
			}, nil)},
		},
	}
}

func labelsDataSource() func() datasource.DataSource {
	return lifecycle.NewDataSource(labels(), lifecycle.Differences{Description: "Reads the labels on one object."})
}

// checkLabelled tells a create of a missing object, which no new plan would make.
func checkLabelled(ctx context.Context, change *labelsChange, write lifecycle.Step) error {
	if change.Prior == nil {
		if _, err := change.Client.Get(ctx, change.URI); errors.Is(err, client.ErrNotFound) {
			return &lifecycle.ArgumentError{Argument: "resource_uri", Err: fmt.Errorf("the appliance has no object at %s", change.Plan.ResourceURI.ValueString())}
		} else if err != nil {
			return err
		}
	}
	return write(ctx)
}

// dropLeavingLabels serves the destroy of legacy state, which does not record that it owns its labels.
func dropLeavingLabels(_ context.Context, change *labelsChange) error {
	if leaving := change.Plan.ResourceURI.IsNull(); !leaving || len(change.Doc.Objects("labels")) == 0 {
		return nil
	}
	change.Doc.SetObjects("labels", slices.DeleteFunc(change.Doc.Objects("labels"), func(held jsondoc.Object) bool {
		return slices.ContainsFunc(change.Prior.Labels.Items, func(ours labelModel) bool {
			return strings.EqualFold(strings.TrimSpace(ours.Name.ValueString()), held.String("name"))
		})
	}))
	return nil
}

// sendLabels writes as HPE's SDKs do: the first labels with a POST, and none with a DELETE.
func sendLabels(ctx context.Context, change *labelsChange) error {
	request := client.Request{Method: http.MethodPut, URI: change.URI, Body: change.Doc, ETag: change.Before.String("eTag")}
	switch {
	case change.Before["labels"] == nil && change.Before["resourceUri"] == nil:
		return errors.New("the appliance's reply has neither the object's URI nor its labels, so a write could take off those of others. Nothing was changed")
	case len(change.Doc.Objects("labels")) == 0:
		request.Method, request.Body = http.MethodDelete, nil
	case len(change.Before.Objects("labels")) == 0:
		request.Method, request.URI = http.MethodPost, labelSets.Collection
	}
	return change.Write(ctx, request)
}
