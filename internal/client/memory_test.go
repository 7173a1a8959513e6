package client

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/jsondoc"
)

// pagesOf serves a listing of total members, size to a page, each with the same fields.
func pagesOf(total, size int, fields string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start, _ := strconv.Atoi(r.FormValue("start"))
		fmt.Fprintf(w, `{"total":%d,"members":[`, total)
		for i, separator := start, ""; i < min(start+size, total); i, separator = i+1, "," {
			fmt.Fprintf(w, `%s{"uri":%q,%s}`, separator, thingAt(i), fields)
		}
		fmt.Fprint(w, "]}")
	}
}

func arrayOf(element string, count int) string {
	return "[" + strings.Repeat(element+",", count-1) + element + "]"
}

func TestListingOfRichProfilesFits(t *testing.T) {
	t.Parallel()
	// With 9 KiB each, they are more than twice the size of recorded profiles.
	const connection = `{"id":1,"name":"management-a","functionType":"Ethernet","portId":"Mezz 3:1-a","requestedMbps":"2500",` +
		`"networkUri":"/rest/ethernet-networks/19638712-679d-4232-9743-c7cb6c7bf718","mac":"16:00:00:00:00:01","wwpn":null,` +
		`"interconnectUri":"/rest/interconnects/897e5b0c-d773-4708-8ceb-92bc114eb593","state":"Deployed","boot":{"priority":"NotBootable"}}`
	a := newAppliance(t)
	a.on(getThings, pagesOf(5000, largePage, `"connections":`+arrayOf(connection, 26)))
	members, err := a.client().ListAll(t.Context(), things.Collection, nil)
	succeed(t, err)
	expectEqual(t, "the number of members", len(members), 5000)
}

// The memory is measured in a process of its own, where no other test adds to it.
func TestSickRepliesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	const alone = "CLIENT_TEST_ALONE"
	if info, _ := debug.ReadBuildInfo(); strings.Contains(info.String(), "-race=true") {
		t.Skip("the race detector makes this slow, and has memory of its own")
	}
	if os.Getenv(alone) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = append(os.Environ(), alone+"=1")
		output, err := child.CombinedOutput()
		t.Logf("%s", output)
		succeed(t, err)
		return
	}
	debug.SetMemoryLimit(ProcessMemory)
	a := newAppliance(t)
	c := a.client()
	bomb := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer func() { _ = zipped.Close() }()
		_, err := fmt.Fprint(zipped, `{"members":[`)
		for chunk, n := strings.Repeat("{},", 1<<16), 0; err == nil && n < 150; n++ {
			_, err = fmt.Fprint(zipped, chunk)
		}
		fmt.Fprint(zipped, "{}]}")
	}
	a.on(getThing, bomb)
	inParallel(10, func() { expectError(t, errorOf(c.Get(t.Context(), thingURI)), nil, "8 MiB of memory for one reply") })
	list := func() error { return errorOf(c.List(t.Context(), things.Collection, nil)) }
	a.on(getThings, bomb)
	inParallel(10, func() { expectError(t, list(), nil, "96 MiB of memory for one reply") })
	a.on(getThings, pagesOf(1e6, 1, `"junk":`+arrayOf(`{"a":0}`, 18000)))
	// Each takes a second, and two at once would already be too much.
	inParallel(3, func() { expectError(t, list(), nil, "256 MiB of memory for one listing") })

	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	t.Logf("the process has taken %d MiB", memory.Sys>>20)
	expectEqual(t, "being within 512 MiB", memory.Sys < 512<<20, true)
}

func TestSecretsInRepliesTakeLittleMemory(t *testing.T) {
	t.Parallel()
	c := newAppliance(t).client()
	for i := range 2 * maxReplySecrets / replySecretCost {
		c.secrets.keepFromReply(jsondoc.Object{"password": fmt.Sprint("heard-", i)})
	}
	expectEqual(t, "keeping few", len(c.secrets.spellings) < maxReplySecrets/replySecretCost, true)
	c.KeepSecret(jsondoc.Secrets(jsondoc.Object{"readCommunity": "sent-later"})...)
	expectEqual(t, "what is sent", c.Redact("sent-later"), mask)
}
