package tenant

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

const defaultPageSize = 100

// read pages a listing anew, since pages with members hidden would seem to end early.
func (t *Tenant) read(ctx context.Context, asked simulator.Request, r request) (reply, error) {
	if r.path != simulator.TasksPath {
		r.query.Del("start")
		r.query.Del("count")
	}
	answer, err := t.send(ctx, r)
	if err != nil || answer.status != http.StatusOK {
		return answer, err
	}
	page := answer.object()
	if strings.HasPrefix(r.path, remoteCertificatesPath) {
		t.secrets.keepPresented(page)
	}
	if r.path == "/rest/version" && page != nil {
		version, err := t.client.APIVersion(ctx)
		page["currentVersion"] = version
		return answer, err
	}
	if page["members"] == nil || r.path == simulator.TasksPath {
		t.isOwn(page)
		return answer, nil
	}
	members := page.Objects("members")
	if page.String("nextPageUri") != "" || page.Int("total") > int64(len(members)) {
		if members, err = t.client.ListAll(ctx, r.path, r.query); err != nil {
			return answer, err
		}
	}
	members = slices.DeleteFunc(members, func(member jsondoc.Object) bool {
		uri := member.String("uri")
		return (path.Dir(uri) == r.path || strings.HasPrefix(r.path, "/rest/index/")) && !t.isVisible(member)
	})
	fillPage(page, members, asked)
	return answer, nil
}

func fillPage(page jsondoc.Object, members []jsondoc.Object, asked simulator.Request) {
	start, _ := strconv.Atoi(asked.Query.Get("start")) // None is 0.
	count, err := strconv.Atoi(asked.Query.Get("count"))
	if err != nil {
		count = defaultPageSize
	} else if count <= 0 {
		count = len(members)
	}
	start = min(max(start, 0), len(members))
	end := min(start+count, len(members))
	page.SetObjects("members", members[start:end])
	page["start"], page["count"], page["total"], page["nextPageUri"] = start, end-start, len(members), nil
	if end < len(members) {
		next := url.Values{}
		maps.Copy(next, asked.Query)
		next.Set("start", strconv.Itoa(end))
		page["nextPageUri"] = asked.Path + "?" + next.Encode()
	}
}
