package client

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-log/tflogtest"

	"terraform-provider-oneview/internal/jsondoc"
)

func TestEchoedSecretsAreMasked(t *testing.T) {
	t.Parallel()
	secrets := []string{testPassword, "session-1", "ilo-pass", "chap-pass", "a2V5dGFi", "patched-pass", "paired-pass", "read-pass"}
	echo := strings.Join(secrets, " ")
	refusal := fmt.Sprintf(`{"errorCode":"BAD","message":%q,"details":%[1]q,"recommendedActions":[%[1]q],"nestedErrors":[{"message":%[1]q}]}`, echo)
	body := jsondoc.Array{
		jsondoc.Object{"description": "plain-text", "args": []jsondoc.Object{{"password": "ilo-pass", "kerberosKeytab": "a2V5dGFi"}}},
		jsondoc.Object{"mutualChapSecret": "chap-pass"},
		jsondoc.Object{"name": "Password", "value": "paired-pass"},
		Replace("/credentials/password", "patched-pass"),
	}
	forEach(t, map[string]http.HandlerFunc{
		"refusal":      answer(400, refusal),
		"web page":     answer(200, echo),
		"redirect":     answer(302, "", "Location", "/login?"+echo),
		"failed task":  answer(202, taskBody("Error", `"taskErrors":[`+refusal+`]`)),
		"task status":  answer(202, taskBody("Killed", fmt.Sprintf(`"taskStatus":%q`, echo))),
		"task warning": accepted,
	}, func(t *testing.T, a *appliance, reply http.HandlerFunc) {
		a.on(getThing, answer(200, `{"name":"one","privacyPassphrase":"read-pass"}`))
		a.on(putThing, reply)
		a.on(getTask, taskIs("Warning", fmt.Sprintf(`"progressUpdates":[{"statusUpdate":%q}],"taskErrors":[%s]`, echo, refusal)))
		var log bytes.Buffer
		ctx, c := tflogtest.RootLogger(t.Context(), &log), a.client()
		succeed(t, errorOf(c.Get(ctx, thingURI)))
		result, err := c.Write(ctx, Request{Method: http.MethodPut, URI: thingURI, Body: body})
		expectEqual(t, "having something to show", err != nil || len(result.Warnings) > 0, true)
		shown := fmt.Sprint(err, result.Warnings, log.String())
		for _, secret := range append([]string{"plain-text"}, secrets...) {
			if strings.Contains(shown, secret) {
				t.Errorf("%q is shown in %s", secret, shown)
			}
		}
	})
}

func TestRedact(t *testing.T) {
	t.Parallel()
	c := newAppliance(t).client()
	c.KeepSecret("", "  ", "********", "abcdef", "defghi", `q"u<o te`, "pw")
	c.KeepSecret(jsondoc.Secrets(jsondoc.Object{"passwordPolicy": "Strong", "password": nil})...)
	for text, want := range map[string]string{
		"Strong ******** text": "Strong ******** text",
		"xabcdefghix":          "x(sensitive)x",
		`q\"u<o te`:            "(sensitive)",
		`q\"u\u003co te`:       "(sensitive)",
		"?p=q%22u%3Co+te":      "?p=(sensitive)",
		"?p=q%22u%3Co%20te":    "?p=(sensitive)",
		"upward, pw.":          "upward, (sensitive).",
	} {
		expectEqual(t, text, c.Redact(text), want)
	}
}
