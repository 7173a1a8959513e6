package client

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

const stocked = 20

var serialThings = Kind{Noun: "thing", Collection: things.Collection, Aliases: func(thing jsondoc.Object) []string { return []string{thing.String("serial")} }}

func thingAt(i int) string { return "/rest/things/" + strconv.Itoa(i) }

func wholeThing(i int) string {
	return fmt.Sprintf(`{"uri":%q,"name":"thing-%d","serial":"SN%[2]d","eTag":"1","bios":{"settings":[{"id":"a"}]}}`, thingAt(i), i)
}

func pageOfThings(total int, member func(int) string) http.HandlerFunc {
	var members []string
	for i := range stocked {
		members = append(members, member(i))
	}
	return answer(200, fmt.Sprintf(`{"total":%d,"members":[%s]}`, total, strings.Join(members, ",")))
}

// readThings reads each thing in turn, and returns how many were read singly.
func (a *appliance) readThings(c *Client) (singly int) {
	for i := range stocked {
		a.on("GET "+thingAt(i), answer(200, wholeThing(i)))
		thing, err := c.GetShared(a.t.Context(), thingAt(i))
		succeed(a.t, err)
		expectEqual(a.t, "the settings", len(thing.Object("bios").Objects("settings")), 1)
		singly += len(a.got("GET " + thingAt(i)))
	}
	return singly
}

func TestGetSharedListsOnlyWhenThatPays(t *testing.T) {
	t.Parallel()
	type test struct {
		list          http.HandlerFunc
		lists, singly int
	}
	abridged := func(i int) string { return strings.Replace(wholeThing(i), `{"id":"a"}`, "", 1) }
	forEach(t, map[string]test{
		"most are wanted":  {pageOfThings(stocked, wholeThing), 2, readsBeforeProbe - 1},
		"few are wanted":   {pageOfThings(2000, wholeThing), 1, stocked},
		"abridged members": {pageOfThings(stocked, abridged), 2, stocked},
		"no such listing":  {refuse(404, "NOT_FOUND", "No."), 1, stocked},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(getThings, test.list)
		expectEqual(t, "the single reads", a.readThings(a.client()), test.singly)
		a.expectCount(getThings, test.lists)
	})
}

func listedThings(t *testing.T) (*appliance, *Client) {
	a := newAppliance(t)
	a.on(getThings, pageOfThings(stocked, wholeThing))
	c := a.client()
	a.readThings(c)
	return a, c
}

func TestListingNeverSaysThatAnObjectIsGone(t *testing.T) {
	t.Parallel()
	a, c := listedThings(t)
	a.on("GET "+thingAt(99), refuse(404, "RESOURCE_NOT_FOUND", "Not yet."), answer(200, wholeThing(99)))
	expectError(t, errorOf(c.GetShared(t.Context(), thingAt(99))), ErrNotFound)
	succeed(t, errorOf(c.GetShared(t.Context(), thingAt(99))))
}

func TestListingHidesNoWrite(t *testing.T) {
	t.Parallel()
	a, c := listedThings(t)
	a.on("PUT /rest/others/1", answer(204, ""))
	a.on("GET "+thingAt(15), answer(200, `{"name":"changed"}`))
	succeed(t, errorOf(c.Write(t.Context(), Request{Method: http.MethodPut, URI: "/rest/others/1"})))
	thing, err := c.GetShared(t.Context(), thingAt(15))
	succeed(t, err)
	expectEqual(t, "the name", thing.String("name"), "changed")
	for i := range readsBeforeProbe + 1 {
		succeed(t, errorOf(c.GetShared(t.Context(), thingAt(i))))
	}
	a.expectCount(getThings, 2)
}

func (a *appliance) expectFound(c *Client, name string, want int) {
	a.t.Helper()
	thing, err := c.FindShared(a.t.Context(), serialThings, name)
	expectEqual(a.t, "the error", err, nil)
	expectEqual(a.t, "the URI of "+name, thing.String("uri"), thingAt(want))
}

func TestFindSharedUsesTheListing(t *testing.T) {
	t.Parallel()
	a, c := listedThings(t)
	a.expectFound(c, " THING-12", 12)
	a.expectFound(c, "sn13", 13)
	a.expectCount(getThings, 2)

	expectError(t, errorOf(c.FindShared(t.Context(), serialThings, "thing-100")), nil, "no thing is named")
	a.on(getThings, pageOfThings(stocked, func(i int) string { return wholeThing(i + 100) }))
	a.expectFound(c, "thing-100", 100)
}

func TestFindSharedResolvesANameOnce(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, pageOfThings(stocked, wholeThing))
	a.on("GET "+thingAt(3), answer(200, wholeThing(3)))
	c := a.client()
	inParallel(30, func() { a.expectFound(c, "thing-3", 3) })
	a.expectCount(getThings, 1)
}

func TestFindSharedFollowsANameToAnotherObject(t *testing.T) {
	t.Parallel()
	a, c := listedThings(t)
	a.expectFound(c, "thing-12", 12)
	a.on("PUT /rest/others/1", answer(204, ""))
	succeed(t, errorOf(c.Write(t.Context(), Request{Method: http.MethodPut, URI: "/rest/others/1"})))
	a.on("GET "+thingAt(12), answer(200, `{"uri":"/rest/things/12","name":"renamed"}`))
	a.on(getThings, answer(200, `{"total":1,"members":[{"uri":"/rest/things/50","name":"thing-12"}]}`))
	a.expectFound(c, "thing-12", 50)
}

func TestFindSharedKeepsANameAmbiguous(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, pageOfThings(stocked, func(i int) string { return strings.Replace(wholeThing(i), "SN13", "SN12", 1) }))
	c := a.client()
	a.readThings(c)
	expectError(t, errorOf(c.FindShared(t.Context(), serialThings, "SN12")), nil, "more than one", thingAt(12), thingAt(13))
}

func TestListAllFallsBackOnTheDefaultPage(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThings, refuse(400, "INVALID_PARAMETER", "Too many."), pageOfThings(stocked, wholeThing))
	members, err := a.client().ListAll(t.Context(), things.Collection, nil)
	succeed(t, err)
	expectEqual(t, "the members", len(members), stocked)
	expectEqual(t, "the queries", a.got(getThings)[0].URL.RawQuery+" then "+a.got(getThings)[1].URL.RawQuery, "count=256 then ")
}
