package client

import (
	"net/http"
	"testing"
)

func TestGetSharedAsksOnceAndCopies(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, refuse(404, "RESOURCE_NOT_FOUND", "Not yet."), aThing)
	c := a.client()
	expectError(t, errorOf(c.GetShared(t.Context(), thingURI)), ErrNotFound)
	inParallel(30, func() {
		thing, err := c.GetShared(t.Context(), thingURI)
		if err != nil {
			t.Error(err)
			return
		}
		expectEqual(t, "the name", thing.String("name"), "one")
		thing["name"] = "mine"
	})
	a.expectCount(getThing, 2)
}

func TestWriteDropsSharedDocuments(t *testing.T) {
	t.Parallel()
	type test struct {
		written, read string
		reads         int
	}
	const server, profile, template = "/rest/server-hardware/1", "/rest/server-profiles/1", "/rest/server-profile-templates/1"
	forEach(t, map[string]test{
		"same collection":          {"/rest/server-hardware/2/powerState", server, 3},
		"a profile's server":       {profile, server, 3},
		"a template's profile":     {template, profile, 3},
		"effects are not known":    {thingURI, template, 3},
		"not a profile's template": {profile, template, 1},
	}, func(t *testing.T, a *appliance, test test) {
		c := a.client()
		read := func() { expectEqual(t, "the error", errorOf(c.GetShared(t.Context(), test.read)), nil) }
		a.on("GET "+test.read, answer(200, `{"name":"one"}`))
		a.on("PUT "+test.written, accepted)
		a.on(getTask, func(w http.ResponseWriter, r *http.Request) {
			read()
			taskIs("Completed")(w, r)
		})
		read()
		succeed(t, errorOf(c.Write(t.Context(), Request{Method: http.MethodPut, URI: test.written})))
		read()
		a.expectCount("GET "+test.read, test.reads)
	})
}

func TestReadOvertakenByAWriteIsNotShared(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	c := a.client()
	a.on(putThing, aThing)
	a.on(getThing, func(w http.ResponseWriter, r *http.Request) {
		expectEqual(t, "the write's error", errorOf(c.Write(t.Context(), updateThing)), nil)
		answer(200, `{"name":"old"}`)(w, r)
	}, aThing)
	succeed(t, errorOf(c.GetShared(t.Context(), thingURI)))
	thing, err := c.GetShared(t.Context(), thingURI)
	succeed(t, err)
	expectEqual(t, "the name", thing.String("name"), "one")
}
