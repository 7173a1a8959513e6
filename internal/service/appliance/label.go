package appliance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
)

type labelsModel struct {
	lifecycle.Base
	ResourceURI types.String              `tfsdk:"resource_uri" ov:"resourceUri,fixed"`
	Labels      mapper.Blocks[labelModel] `tfsdk:"labels"       ov:"labels"`
}

type labelModel struct {
	Name types.String `tfsdk:"name" ov:"name,key"`
	URI  types.String `tfsdk:"uri"  ov:"uri,key,assigned"`
}

type labelsInput = lifecycle.Input[*labelsModel]

func labels() lifecycle.Resource[*labelsModel] {
	return lifecycle.Resource[*labelsModel]{
		Name: "label", Kind: oneview.LabelSets, Identity: lifecycle.Identity[*labelsModel]{Unlisted: true},
		Build: lifecycle.Build[*labelsModel]{Complete: dropLeavingLabels},
		Store: lifecycle.Store[*labelsModel]{
			Adopt: func(_ context.Context, in labelsInput) (string, error) {
				return adoptAt(oneview.LabelSets, in.Plan.ResourceURI)
			},
			Update: sendLabels, Leave: func(*labelsModel) *labelsModel { return &labelsModel{} },
		},
		Remedies: []lifecycle.Remedy[*labelsModel]{{For: lifecycle.ErrGone, Try: explainMissingObject}},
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

// explainMissingObject is for a create, which no new plan would mend.
func explainMissingObject(_ context.Context, in labelsInput, failure lifecycle.Failure) error {
	if in.Prior != nil {
		return failure.Err
	}
	err := fmt.Errorf("the appliance has no object at %s", in.Plan.ResourceURI.ValueString())
	return &lifecycle.ArgumentError{Argument: "resource_uri", Err: err}
}

// dropLeavingLabels serves the destroy of legacy state, which does not record that it owns its labels.
func dropLeavingLabels(_ context.Context, in labelsInput, req lifecycle.Request) (lifecycle.Request, error) {
	held, leaving := req.Doc.Objects("labels"), in.Prior != nil && in.Plan.ResourceURI.IsNull()
	if leaving && len(held) > 0 {
		req.Doc.SetObjects("labels", slices.DeleteFunc(held, func(label jsondoc.Object) bool {
			return slices.ContainsFunc(in.Prior.Labels.Items, func(ours labelModel) bool {
				return strings.EqualFold(strings.TrimSpace(ours.Name.ValueString()), label.String("name"))
			})
		}))
	}
	return req, nil
}

// sendLabels writes as HPE's SDKs do: the first labels with a POST, and none with a DELETE.
func sendLabels(ctx context.Context, in labelsInput, req lifecycle.Request) error {
	request := client.Request{Method: http.MethodPut, URI: in.URI, Body: req.Doc, ETag: in.Before.String("eTag")}
	switch {
	case in.Before["labels"] == nil && in.Before["resourceUri"] == nil:
		return errors.New("the appliance's reply has neither the object's URI nor its labels, so a write could take off those of others. Nothing was changed")
	case len(req.Doc.Objects("labels")) == 0:
		request.Method, request.Body = http.MethodDelete, nil
	case len(in.Before.Objects("labels")) == 0:
		request.Method, request.URI = http.MethodPost, oneview.LabelSets.Collection
	}
	return in.Write(ctx, request)
}
