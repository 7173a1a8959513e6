package profile

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/mapper"
)

// revision counts the edits of a template. It is no digest: that would give a password
// away, and could not be known in a plan, since the appliance fills in defaults.
type revision struct {
	// edits counts all, connections those that may add, remove or rename one, and
	// passwords those that set an iLO password.
	edits, connections, passwords int
}

const revisionFormat = "%d.%d.%d"

func (r revision) text() types.String {
	return types.StringValue(fmt.Sprintf(revisionFormat, r.edits, r.connections, r.passwords))
}

// revisionIn fails for any other text, such as an eTag.
func revisionIn(text types.String) (r revision, ok bool) {
	_, err := fmt.Sscanf(text.ValueString(), revisionFormat, &r.edits, &r.connections, &r.passwords)
	return r, err == nil && r.text().Equal(text)
}

func revisionAttribute() schema.StringAttribute {
	return attrs.ReadOnlyString("Text that changes with each edit of what profiles inherit, and with no other, for their `template_revision`. " +
		"It is known in the plan if those values are.")
}

// readRevision keeps what state has, and starts an imported template where a new one does.
func readRevision(_ context.Context, in templateReading, live *templateModel) (*templateModel, error) {
	known, _ := revisionIn(in.Known.Revision)
	live.Revision = known.text()
	return live, nil
}

// reviseTemplate plans the revision from the configuration and state alone, so that it
// comes out the same when Terraform plans again.
func reviseTemplate(config, prior *templateModel) (*templateModel, []string) {
	shared, err := forTemplate.mapper()
	if err != nil || len(shared.Unknowns(&config.settings, inheritedArguments...)) > 0 {
		config.Revision = types.StringUnknown()
		return config, nil
	}
	if !shared.Plan(&config.settings, &prior.settings, false).Changed {
		return config, nil
	}
	next, _ := revisionIn(prior.Revision)
	next.edits++
	if !sameConnections(config.Connections, prior.Connections) {
		next.connections++
	}
	// The apply reports an error.
	if secrets, _ := newILOSecrets(&prior.settings, &config.settings); len(secrets) > 0 {
		next.passwords++
	}
	config.Revision = next.text()
	return config, nil
}

// inheritedArguments are those of a template that bear on existing profiles.
var inheritedArguments = slices.Concat(
	slices.Collect(maps.Keys(forTemplate.blocks())),
	slices.Collect(maps.Values(inheritedValues)), slices.Collect(maps.Values(initialValues)),
	[]string{"server_hardware_type_uri"},
)

var (
	profileMapper  = sync.OnceValues(forProfile.bindInherited)
	templateMapper = sync.OnceValues(forTemplate.bindInherited)
)

func (v variant) bindInherited() (*mapper.Mapper[*settings], error) {
	attributes := v.attributes()
	maps.DeleteFunc(attributes, func(name string, _ schema.Attribute) bool {
		return !slices.Contains(inheritedArguments, name)
	})
	return mapper.Bind[*settings](schema.Schema{Attributes: attributes, Blocks: v.blocks()})
}

// mapper knows only the inherited arguments.
func (v variant) mapper() (*mapper.Mapper[*settings], error) {
	if v.template {
		return templateMapper()
	}
	return profileMapper()
}

// document has a model's values for the inherited arguments, and nothing else.
func (v variant) document(model *settings) (jsondoc.Object, error) {
	shared, err := v.mapper()
	if err != nil {
		return nil, err
	}
	doc := jsondoc.Object{}
	_, err = shared.Overlay(doc, mapper.Merge[*settings]{Declared: model, Creating: true})
	return doc, err
}
