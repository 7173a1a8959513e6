package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestMeaningOfARefusedWrite(t *testing.T) {
	t.Parallel()
	type test struct {
		answer    http.HandlerFunc
		meaning   error
		poweredOn bool
	}
	forEach(t, map[string]test{
		"404":              {answer: refuse(404, "ProfileNotFoundException", "Gone."), meaning: ErrNotFound},
		"410":              {answer: refuse(410, "GONE", "Gone."), meaning: ErrNotFound},
		"proxy's page":     {answer: webPage(404)},
		"gateway's JSON":   {answer: answer(404, `{"message":"Not Found"}`)},
		"empty 404":        {answer: answer(404, "")},
		"hollow 404":       {answer: answer(404, `{"errorCode":7,"nestedErrors":[null,{}],"recommendedActions":{}}`)},
		"412":              {answer: refuse(412, "PRECONDITION", "Changed."), meaning: ErrStale},
		"412 for version":  {answer: refuse(412, "PRECONDITION_FAILED", "The X-API-Version header must be 120 to 800.")},
		"stale by code":    {answer: refuse(400, "CRM_ETAG_CHECK_FAILED", "Changed."), meaning: ErrStale},
		"stale by wording": {answer: refuse(409, "CONFLICT", "The eTag does not match."), meaning: ErrStale},
		"eTag missing":     {answer: refuse(400, "ETAG_MISSING", "No eTag.")},
		"tag, not eTag":    {answer: refuse(400, "InvalidNativeTag", "No.")},
		"busy":             {answer: refuse(409, "CONFLICT", "The profile is being applied."), meaning: ErrBusy},
		"duplicate code":   {answer: refuse(409, "CRM_DUPLICATE_NETWORK_NAME", "No.")},
		"duplicate text":   {answer: refuse(409, "CONFLICT", "A network with the name a already exists.")},
		"power by code":    {answer: refuse(409, "ServerNotOffWithCause", "No."), poweredOn: true},
		"power by wording": {answer: refuse(409, "CONFLICT", "Not while the server is powered on."), poweredOn: true},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(putThing, test.answer)
		_, err := a.client().Write(t.Context(), updateThing)
		expectError(t, err, test.meaning, "HTTP 4")
		expectEqual(t, "powered on", errors.Is(err, ErrPoweredOn), test.poweredOn)
		expectEqual(t, "being an APIError", is[*APIError](err), true)
		a.expectCount(putThing, 1)
	})
}

func TestRefusalIsReadable(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	a.on(getThing, answer(400, `{
		"errorCode": "BAD_THING",
		"message": "{\"name\":\"Frame4, bay 2\", \"uri\":\"/rest/server-hardware/2\"} is\u0007 unwell.",
		"details": "Its fan stopped.",
		"recommendedActions": ["Replace the fan.", null, "Try again."],
		"nestedErrors": [{"errorCode": "FAN_3", "message": "Fan 3 failed.", "details": "Fan 3 failed."}]}`))
	_, err := a.client().Get(t.Context(), thingURI)
	refusal, ok := errors.AsType[*APIError](err)
	if !ok {
		t.Fatalf("got %v, want an APIError", err)
	}
	expectEqual(t, "the text", err.Error(), `Frame4, bay 2 is unwell.
Its fan stopped.
Replace the fan.
Try again.

Fan 3 failed. (FAN_3)

OneView: BAD_THING, HTTP 400`)
	expectEqual(t, "having a nested code", refusal.HasCode("FAN"), true)
	expectEqual(t, "having another code", refusal.HasCode("THING"), false)
}

func TestUnusableReadIsAnError(t *testing.T) {
	t.Parallel()
	type test struct {
		answer http.HandlerFunc
		want   string
	}
	forEach(t, map[string]test{
		"empty":     {answer(200, ""), "is empty"},
		"web page":  {webPage(200), "is not JSON"},
		"null":      {answer(200, "null"), "the body is null"},
		"list":      {answer(200, "[]"), "the body is an array"},
		"too deep":  {answer(200, strings.Repeat("[", MaxNesting+1)), "limit of 100 levels"},
		"too large": {endless, "limit of 8 MiB"},
		"500":       {webPage(500), "no OneView error code"},
	}, func(t *testing.T, a *appliance, test test) {
		a.on(getThing, test.answer)
		expectError(t, errorOf(a.client().Get(t.Context(), thingURI)), nil, getThing, test.want)
		a.expectCount(getThing, 1)
	})
}

func endless(w http.ResponseWriter, _ *http.Request) {
	chunk := make([]byte, 1<<20)
	for {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

func TestBracketsInStringsAreNotNesting(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	text := `"` + strings.Repeat("[{", MaxNesting)
	a.on(getThing, answer(200, fmt.Sprintf("[%q]", text)))
	value, err := a.client().GetValue(t.Context(), thingURI)
	succeed(t, err)
	expectEqual(t, "the value", fmt.Sprint(value), "["+text+"]")
}

func TestLongMessageIsCut(t *testing.T) {
	t.Parallel()
	got := newAppliance(t).client().readable("x" + strings.Repeat("é", MaxMessageBytes))
	expectEqual(t, "the message", got, "x"+strings.Repeat("é", MaxMessageBytes/2-1)+"...")
}

func TestNameLinks(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		`{"uri":"/rest/a/1","name":"a"} and { "name": "b}\"", "uri": "/rest/b/2" }.`: `a and b}".`,
		`{"name":null,"uri":"/rest/a/1"}`:                                            "/rest/a/1",
		`Use {serverProfileName} or {"name":"x"} or {"name":`:                        `Use {serverProfileName} or {"name":"x"} or {"name":`,
	} {
		expectEqual(t, text, NameLinks(text), want)
	}
}

func FuzzNameLinks(f *testing.F) {
	f.Add("Cannot use ", "Frame4, bay 2")
	f.Add(`{"`, `}{\"`)
	f.Fuzz(func(t *testing.T, before, name string) {
		link, err := json.Marshal(map[string]string{"name": name, "uri": thingURI})
		succeed(t, err)
		got := NameLinks(before + string(link))
		// Through runes, each stray byte becomes what JSON makes of it.
		if name != "" && !strings.Contains(before, "{") {
			expectEqual(t, "the message", got, before+string([]rune(name)))
		}
	})
}
