package hardware

import "terraform-provider-oneview/internal/simulator/core"

// renameType takes a name and a description, which is all that can change in a hardware type.
func (s *Family) renameType(c *core.Call) (core.Reply, error) {
	sent, err := s.DecodeObject(c, core.Record(core.Texts("name description")), c.Doc)
	if err != nil {
		return core.Reply{}, err
	}
	if err := s.CheckGivenETag(c, sent); err != nil {
		return core.Reply{}, err
	}
	if err := s.CheckName(sent.Fill(c.Doc.Pick("name", "uri"))); err != nil {
		return core.Reply{}, err
	}
	s.Change(c.URI, sent.Pick("name", "description"))
	return core.ReplyOK(c.Doc)
}
