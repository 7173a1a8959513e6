package simulator

import (
	"net/http"
	"regexp"
	"strings"
)

// LabelsPath lists the labels that have been used.
const LabelsPath = "/rest/labels"

var (
	labelAssignmentShape = record(stampFields, link("resourceUri", anyCollection), sections("labels", texts("name"), link("uri", LabelsPath)))
	labelName            = regexp.MustCompile(`^[\pL\pN][\pL\pN ]{0,79}$`)
)

func (s *Simulator) serveLabels() {
	s.serveReadOnly(LabelsPath)
	s.handle(http.MethodPost, LabelAssignmentsPath, s.setLabels)
	s.handle(http.MethodPut, LabelAssignmentsPath+"/{id}", s.setLabels)
	s.handle(http.MethodGet, LabelAssignmentsPath+"/{id}", func(c *call) (reply, error) { return replyOK(s.labelsOf(c.doc)) })
	s.handle(http.MethodDelete, LabelAssignmentsPath+"/{id}", func(c *call) (reply, error) {
		s.putLabels(c.uri, object{"labels": []any{}})
		return reply{status: http.StatusNoContent}, nil
	})
}

// labelsOf answers for any resource, whether or not it has labels.
func (s *Simulator) labelsOf(resource object) object {
	uri := LabelAssignmentsPath + resource.uri()
	none := object{"type": "ResourceLabels", "uri": uri, "resourceUri": resource.uri(), "labels": []any{}, "eTag": nil, "created": nil, "modified": nil}
	return none.set(s.docs[uri]).set(resource.pick("category"))
}

func (s *Simulator) putLabels(resource string, doc object) {
	uri := LabelAssignmentsPath + resource
	if s.docs[uri] == nil {
		s.docs[uri] = object{"created": timestamp()}
		s.order[LabelAssignmentsPath] = append(s.order[LabelAssignmentsPath], uri)
	}
	s.put(uri, doc.set(object{"type": "ResourceLabels", "resourceUri": resource}))
}

// loadLabels also serves the labels of a resource that is not loaded with them.
func (s *Simulator) loadLabels(resource string, doc object) {
	s.putLabels(resource, doc)
	s.handle(http.MethodGet, LabelAssignmentsPath+resource, func(c *call) (reply, error) {
		switch {
		case s.docs[resource] != nil:
			return replyOK(s.labelsOf(s.docs[resource]))
		case s.loaded[resource]: // It has been deleted since.
			return reply{}, s.notFound(resource)
		}
		return replyOK(s.docs[c.Path])
	})
}

// setLabels replaces all labels of a resource. It answers 202, with no task.
func (s *Simulator) setLabels(c *call) (reply, error) {
	doc, err := s.decodeObject(c, labelAssignmentShape, s.docs[LabelAssignmentsPath+c.uri])
	if err != nil {
		return reply{}, err
	}
	resource := s.linked(doc, "resourceUri")
	if resource == nil || c.uri != "" && c.uri != resource.uri() {
		return reply{}, invalid("URI_MISMATCH", "The resourceUri must name the resource whose labels are set.")
	}
	c.doc = s.labelsOf(resource)
	c.uri = c.doc.uri()
	if err := s.checkGivenETag(c, doc); err != nil {
		return reply{}, err
	}
	labels := doc.objects("labels")
	for _, label := range labels {
		if label.fill(s.linked(label, "uri").pick("name")); !labelName.MatchString(label.name()) {
			return reply{}, invalid("INVALID_LABEL_NAME", "The label %q is not valid.", label.name()).advise("Use up to 80 letters, digits and spaces.")
		}
	}
	if name := duplicate(labels, "name"); name != "" {
		return reply{}, invalid("DUPLICATE_LABEL", "The label %q is given twice.", name)
	}
	for _, label := range labels {
		label.set(s.labelNamed(label.name()).pick("name", "uri"))
	}
	s.putLabels(resource.uri(), doc.set(object{"labels": labels}))
	return reply{status: http.StatusAccepted, body: s.labelsOf(resource)}, nil
}

// labelNamed makes a label on first use. Later uses get its letter case.
func (s *Simulator) labelNamed(name string) object {
	for _, label := range s.members(LabelsPath) {
		if strings.EqualFold(label.name(), name) {
			return label
		}
	}
	return s.put(s.nextNumberedURI(LabelsPath), object{"name": name})
}
