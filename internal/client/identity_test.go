package client

import (
	"net/http"
	"testing"
)

const (
	notAskedFor = "is not what was asked for"
	errorBody   = `{"errorCode":"RESOURCE_NOT_FOUND","message":"Gone."}`
)

func TestReplyIsTheObjectAskedFor(t *testing.T) {
	t.Parallel()
	type test struct {
		uri, body string
		fits      bool
	}
	const part, scopes, subnets = thingURI + "/preview", "/rest/scopes/resources", "/rest/id-pools/ipv4/subnets"
	forEach(t, map[string]test{
		"another object":      {thingURI, `{"name":"two","uri":"/rest/things/2"}`, false},
		"its collection":      {thingURI, `{"members":[],"uri":"/rest/things?start=0"}`, false},
		"a part of it":        {thingURI, `{"uri":"/rest/things/1/preview"}`, false},
		"empty":               {thingURI, `{}`, false},
		"all null":            {thingURI, `{"name":null,"uri":null}`, false},
		"an error":            {thingURI, errorBody, false},
		"a gateway's error":   {thingURI, `{"type":"about:blank","title":"Bad Gateway","status":502}`, false},
		"something else":      {thingURI, `{"healthy":true}`, false},
		"another's part":      {part, `{"uri":"/rest/things/2/preview"}`, false},
		"empty part":          {part, `{}`, false},
		"another's scopes":    {scopes + thingURI, `{"uri":"/rest/scopes/resources/rest/things/2"}`, false},
		"another subnet":      {subnets + "/1", `{"uri":"/rest/id-pools/ipv4/subnets/2"}`, false},
		"another spelling":    {"/rest/things/a%20b", `{"uri":"https://appliance/rest/things/A b/"}`, true},
		"its URI is lost":     {thingURI, `{"name":"one"}`, true},
		"part without a URI":  {part, `{"automaticUpdates":[]}`, true},
		"part with its owner": {part, `{"uri":"/rest/things/1"}`, true},
	}, func(t *testing.T, a *appliance, test test) {
		a.on("GET "+test.uri, answer(200, test.body))
		c := a.client()
		for _, err := range []error{errorOf(c.Get(t.Context(), test.uri)), errorOf(c.GetShared(t.Context(), test.uri))} {
			if test.fits {
				succeed(t, err)
			} else {
				expectError(t, err, nil, notAskedFor)
			}
		}
	})
}

func TestPageIsOfTheListingAskedFor(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]string{
		"other members": `{"total":1,"members":[{"name":"one","uri":"/rest/others/1"}]}`,
		"other page":    `{"total":0,"members":[],"uri":"/rest/others?start=0"}`,
		"an error":      `{"total":0,"errorCode":"BROKEN"}`,
	}, func(t *testing.T, a *appliance, body string) {
		a.on(getThings, answer(200, body))
		expectError(t, errorOf(a.client().FindShared(t.Context(), things, "one")), nil, notAskedFor)
	})
}

func TestMistakenReplyToAWriteIsNoSuccess(t *testing.T) {
	t.Parallel()
	forEach(t, map[string]string{"an error": errorBody, "another object": `{"uri":"/rest/things/2"}`}, func(t *testing.T, a *appliance, body string) {
		a.on("DELETE "+thingURI, answer(200, body))
		expectError(t, errorOf(a.client().Write(t.Context(), Request{Method: http.MethodDelete, URI: thingURI})), ErrUncertain, notAskedFor)
	})
}

func TestAnotherTaskEndsNoWait(t *testing.T) {
	t.Parallel()
	_, err := newAppliance(t).createWith(t.Context(), answer(200, `{"uri":"/rest/tasks/8","taskState":"Completed"}`), taskIs("Error"))
	expectError(t, err, nil, "ended in state Error")
}
