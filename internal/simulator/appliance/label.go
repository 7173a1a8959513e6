package appliance

import (
	"net/http"
	"regexp"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

var (
	labelShape = core.Shape{
		Is: core.JSONObject, Fields: core.Join(core.Texts("name"), core.Link("uri", rest.LabelsPath)), Short: "name",
	}
	labelAssignmentShape = core.Record(core.StampFields, core.Link("resourceUri", core.AnyCollection),
		core.Fields{"labels": core.ListOf(labelShape)})
	labelName = regexp.MustCompile(`^[\pL\pN][\pL\pN ]{0,79}$`)
)

func (s *Family) serveLabels() {
	s.ResourcePrefixes = append(s.ResourcePrefixes, rest.LabelAssignmentsPath)
	s.ServeReadOnly(rest.LabelsPath)
	s.Handle(http.MethodPost, rest.LabelAssignmentsPath, s.setLabels)
	s.Handle(http.MethodPut, rest.LabelAssignmentsPath+"/{id}", s.setLabels)
	s.Handle(http.MethodGet, rest.LabelAssignmentsPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		return core.ReplyOK(s.labelsOf(c.Doc))
	})
	s.Handle(http.MethodDelete, rest.LabelAssignmentsPath+"/{id}", func(c *core.Call) (core.Reply, error) {
		s.putLabels(c.URI, core.Object{"labels": []any{}})
		return core.Reply{Status: http.StatusNoContent}, nil
	})
}

// labelsOf answers for any resource, whether or not it has labels.
func (s *Family) labelsOf(resource core.Object) core.Object {
	uri := rest.LabelAssignmentsPath + resource.URI()
	none := core.Object{
		"type": "ResourceLabels", "uri": uri, "resourceUri": resource.URI(), "labels": []any{}, "eTag": nil, "created": nil,
		"modified": nil,
	}
	return none.Set(s.Docs[uri]).Set(resource.Pick("category"))
}

func (s *Family) putLabels(resource string, doc core.Object) {
	uri := rest.LabelAssignmentsPath + resource
	if s.Docs[uri] == nil {
		s.Docs[uri] = core.Object{"created": core.Timestamp()}
		s.Order[rest.LabelAssignmentsPath] = append(s.Order[rest.LabelAssignmentsPath], uri)
	}
	s.Put(uri, doc.Set(core.Object{"type": "ResourceLabels", "resourceUri": resource}))
}

// loadLabels also serves the labels of a resource that is not loaded with them.
func (s *Family) loadLabels(resource string, doc core.Object) {
	s.putLabels(resource, doc)
	s.Handle(http.MethodGet, rest.LabelAssignmentsPath+resource, func(c *core.Call) (core.Reply, error) {
		switch {
		case s.Docs[resource] != nil:
			return core.ReplyOK(s.labelsOf(s.Docs[resource]))
		case s.Loaded[resource]: // It has been deleted since.
			return core.Reply{}, s.NotFound(resource)
		}
		return core.ReplyOK(s.Docs[c.Path])
	})
}

// setLabels replaces all labels of a resource. It answers 202, with no task.
func (s *Family) setLabels(c *core.Call) (core.Reply, error) {
	doc, err := s.DecodeObject(c, labelAssignmentShape, s.Docs[rest.LabelAssignmentsPath+c.URI])
	if err != nil {
		return core.Reply{}, err
	}
	resource := s.Linked(doc, "resourceUri")
	namesAnother := c.URI != "" && c.URI != resource.URI()
	if resource == nil || namesAnother {
		return core.Reply{}, core.Invalid("URI_MISMATCH", "The resourceUri must name the resource whose labels are set.")
	}
	c.Doc = s.labelsOf(resource)
	c.URI = c.Doc.URI()
	if err := s.CheckGivenETag(c, doc); err != nil {
		return core.Reply{}, err
	}
	labels := doc.Objects("labels")
	for _, label := range labels {
		label.Fill(s.Linked(label, "uri").Pick("name"))
		if !labelName.MatchString(label.Name()) {
			return core.Reply{}, core.Invalid("INVALID_LABEL_NAME", "The label %q is not valid.", label.Name()).
				Advise("Use up to 80 letters, digits and spaces.")
		}
	}
	name := core.Duplicate(labels, "name")
	if name != "" {
		return core.Reply{}, core.Invalid("DUPLICATE_LABEL", "The label %q is given twice.", name)
	}
	for _, label := range labels {
		label.Set(s.labelNamed(label.Name()).Pick("name", "uri"))
	}
	s.putLabels(resource.URI(), doc.Set(core.Object{"labels": labels}))
	return core.Reply{Status: http.StatusAccepted, Body: s.labelsOf(resource)}, nil
}

// labelNamed makes a label on first use. Later uses get its letter case.
func (s *Family) labelNamed(name string) core.Object {
	for _, label := range s.Members(rest.LabelsPath) {
		if strings.EqualFold(label.Name(), name) {
			return label
		}
	}
	return s.Put(s.NextNumberedURI(rest.LabelsPath), core.Object{"name": name})
}
