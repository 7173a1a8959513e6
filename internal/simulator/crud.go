package simulator

import "net/http"

// crud is a kind that is validated at once and then written by a task. Only
// prepare is required.
type crud struct {
	kind
	// prepare checks doc and fills in its defaults. Old is nil in a create.
	prepare func(old, doc object) error
	// commit makes the changes elsewhere that storing doc implies.
	commit func(doc object)
	// checkUnused refuses a delete, beforeDelete precedes one, and cleanUp follows it.
	checkUnused  func(doc object) error
	beforeDelete func(doc object)
	cleanUp      func(doc object)
	// updatesAtOnce makes a PUT answer with the resource in place of a task.
	updatesAtOnce bool
}

func (s *Simulator) serveCRUD(k *crud) {
	s.serveReads(&k.kind)
	s.handle(http.MethodPost, k.path, func(c *call) (reply, error) { return s.write(c, k) })
	s.handle(http.MethodPut, k.path+"/{id}", func(c *call) (reply, error) { return s.write(c, k) })
	s.handle(http.MethodDelete, k.path+"/{id}", func(c *call) (reply, error) { return s.delete(c, k) })
}

func (s *Simulator) write(c *call, k *crud) (reply, error) {
	doc, err := s.decodeResource(c, &k.kind)
	if err != nil {
		return reply{}, err
	}
	if err := s.checkName(doc); err != nil {
		return reply{}, err
	}
	if err := k.prepare(c.doc, doc); err != nil {
		return reply{}, err
	}
	if c.doc != nil && k.updatesAtOnce {
		return replyOK(k.render(s.save(k, doc), c.version))
	}
	return s.start(c, job{name: writeName(c.doc), resource: doc, apply: func() error {
		// Another task may have taken the name meanwhile.
		if err := s.checkName(doc); err != nil {
			return err
		}
		s.save(k, doc)
		return nil
	}})
}

func writeName(old object) string {
	if old == nil {
		return TaskCreate
	}
	return TaskUpdate
}

func (s *Simulator) save(k *crud, doc object) object {
	if k.commit != nil {
		k.commit(doc)
	}
	if _, scoped := k.shape.fields["scopesUri"]; scoped {
		return s.putScoped(doc)
	}
	return s.put(doc.uri(), doc)
}

func (s *Simulator) delete(c *call, k *crud) (reply, error) {
	if err := s.checkDelete(c, &k.kind); err != nil {
		return reply{}, err
	}
	checkUnused := func() error {
		if k.checkUnused == nil {
			return nil
		}
		return k.checkUnused(c.doc)
	}
	return s.start(c, job{name: TaskDelete, resource: c.doc, check: checkUnused, apply: func() error {
		if err := checkUnused(); err != nil {
			return err
		}
		if k.beforeDelete != nil {
			k.beforeDelete(c.doc)
		}
		s.forget(c.uri)
		if k.cleanUp != nil {
			k.cleanUp(c.doc)
		}
		return nil
	}})
}

// keepFixed refuses a change to the keys, and fills in those that doc omits.
func keepFixed(old, doc object, keys ...string) error {
	if old == nil {
		return nil
	}
	for _, key := range keys {
		if doc.has(key) && scalar(doc[key]) != scalar(old[key]) {
			return refusal(http.StatusForbidden, "FIELD_NOT_MODIFIABLE", "The %s cannot be changed from %s to %s.",
				key, encode(old[key]), encode(doc[key]))
		}
		doc[key] = old[key]
	}
	return nil
}
