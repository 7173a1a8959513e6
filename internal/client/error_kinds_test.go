package client

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

func TestKindOfARefusal(t *testing.T) {
	t.Parallel()
	const (
		server  = `{"name":"Frame1, bay 1", "uri":"/rest/server-hardware/1"}`
		module  = `{"name":"my server", "uri":"/rest/interconnects/1"}`
		profile = `{"name":"password duplicate", "uri":"/rest/server-profiles/1"}`
	)
	type test struct {
		code string
		kind error
	}
	a := newAppliance(t)
	c := a.clientWith(Config{Password: "password"})
	c.KeepSecret("powered on", "already exists")
	for message, test := range map[string]test{
		"It cannot be changed while the server hardware is powered on.": {kind: ErrPoweredOn},
		"While " + server + " is powered on, it cannot be changed.":     {kind: ErrPoweredOn},
		"The server Frame1, bay 1 is powered on.":                       {kind: ErrPoweredOn},
		"No.": {"ServerNotOffProfileMove", ErrPoweredOn},
		"The interconnect in bay 3 is not powered on.":    {},
		"The interconnect in bay 3 is powered on.":        {},
		module + " is powered on.":                        {},
		"The server is not powered on.":                   {},
		"The server must be powered on.":                  {},
		"It failed. Verify that the server is powered on": {},
		`The name "server is powered on" is too long.`:    {},

		`The iLO account "ops" needs a password.`:              {kind: ErrNeedsSecret},
		`The field "password" is required.`:                    {kind: ErrNeedsSecret},
		"Missing value for mpSettings[0].args.kerberosKeytab.": {kind: ErrNeedsSecret},
		"Refused.": {"INVALID_CREDENTIALS", ErrNeedsSecret},
		"The profile secrets-db-01 needs a server.":              {},
		"The profile top secret needs a server.":                 {},
		`The network "community 2" is missing.`:                  {},
		profile + " is invalid.":                                 {},
		"The size is invalid. The password has not been stored.": {},
		"Invalid user name, password or directory.":              {code: "AUTHN_AUTH_FAIL"},

		"A network with the name a already exists.": {kind: ErrExists},
		"It is here.":                           {"SERVER_ALREADY_MONITORED", ErrExists},
		"The network duplicate-2 is too large.": {},
		"The host already-1 is not reachable.":  {},
	} {
		body := fmt.Sprintf(`{"errorCode":%q,"message":%q}`, test.code, message)
		for _, reply := range []http.HandlerFunc{
			answer(400, body),
			answer(400, `{"errorCode":"BAD","nestedErrors":[`+body+`]}`),
			answer(202, taskBody("Error", `"associatedResource":{"resourceName":"top secret"}`, `"taskErrors":[{},`+body+`]`)),
		} {
			a.on(putThing, reply)
			_, err := c.Write(t.Context(), Request{Method: http.MethodPut, URI: thingURI, Body: jsondoc.Object{"name": "top secret"}})
			for _, kind := range []error{ErrPoweredOn, ErrNeedsSecret, ErrExists} {
				expectEqual(t, fmt.Sprintf("%q meaning that %v", message, kind), errors.Is(err, kind), errors.Is(test.kind, kind))
			}
		}
	}
}

func TestNamedIn(t *testing.T) {
	t.Parallel()
	a := newAppliance(t)
	c := a.clientWith(Config{Password: "rack-10"})
	all := []jsondoc.Object{{"name": "rack-1", "uri": "/rest/things/1"}, {"name": "rack-10", "uri": "/rest/things/10"}, {"name": "add"}}
	for message, want := range map[string]string{
		"rack-10 has been added.":                          "rack-10",
		"rack-100 has been added.":                         "",
		`{"name":"rack-1","uri":"/rest/things/10"} is in.`: "rack-10",
	} {
		a.on(postThing, refuse(400, "ALREADY_MANAGED", message))
		expectEqual(t, message, NamedIn(errorOf(c.Write(t.Context(), createThing)), all).String("name"), want)
	}
}

func TestCommonWordIsMaskedOnlyAsAValue(t *testing.T) {
	t.Parallel()
	c := newAppliance(t).clientWith(Config{Password: "password"})
	c.KeepSecret("public", "sunshine")
	for _, sentence := range []string{
		`The iLO account "ops" needs a password.`, "Check ov_password, or set password_wo: password is unset.",
		`The field "password" is required.`, "The passwords differ.", "The public key is too short.",
	} {
		expectEqual(t, sentence, c.Redact(sentence), sentence)
	}
	for text, want := range map[string]string{
		`The password "password" is weak.`:     `The password "(sensitive)" is weak.`,
		"The value password is weak.":          "The value (sensitive) is weak.",
		`{"password":"password"}`:              `{"password":"(sensitive)"}`,
		"?password=password":                   "?password=(sensitive)",
		"https://ops:password@host":            "https://ops:(sensitive)@host",
		"The community string public is weak.": "The community string (sensitive) is weak.",
		"Do not use sunshine here.":            "Do not use (sensitive) here.",
	} {
		expectEqual(t, text, c.Redact(text), want)
	}
}
