package tenant

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/power"
	"terraform-provider-oneview/internal/simulator"
)

// A refusal says why a write was kept from the appliance. It continues "The test".
type refusal string

func (r refusal) Error() string { return string(r) }

// A lack is a refusal for want of what the owner has not lent. Any other is a fault of the test or the provider.
type lack string

func (l lack) Error() string { return string(l) }
func (l lack) Unwrap() error { return refusal(l) }

func cannotMake(r request) error {
	return refusal(fmt.Sprintf("adds what cannot carry the prefix: %s %s", r.method, r.path))
}

func notOurs(r request) error {
	return refusal(fmt.Sprintf("changes what is neither its own nor spare: %s %s", r.method, r.path))
}

func needsSwitch(r request) error {
	return lack(fmt.Sprintf("needs %s=true: %s %s", EnvApplianceSettings, r.method, r.path))
}

// creates allows for a trap destination, which is posted to the URI that it will have.
func (r request) creates() bool {
	k, object := kindOf(r.path)
	return r.method == http.MethodPost &&
		(k.takesPostAt(r.path) || k.path == v1TrapsPath && r.path == object && !r.validates())
}

// validates is true of a POST that changes nothing.
func (r request) validates() bool {
	return r.method == http.MethodPost && (r.path == v1TrapsPath+"/validation" || r.path == v3TrapsPath+"/validation")
}

func (r request) object() jsondoc.Object {
	object, _ := r.body.(jsondoc.Object)
	return object
}

// isPlain rules out the paths that a server could read as another.
func isPlain(uri string) bool {
	return path.Clean(uri) == uri && strings.HasPrefix(uri, "/rest/") && !strings.ContainsAny(uri, `;\%`)
}

// admit checks every write but an upload. It refuses all that it does not know.
func (t *Tenant) admit(ctx context.Context, r request) error {
	k, _ := kindOf(r.path)
	switch {
	case !isPlain(r.path) || r.query.Has("filter"):
		return notOurs(r)
	case (k.applianceWide || settingsWrittenBy[r.path] != "") && !t.settings.ApplianceSettings:
		return needsSwitch(r)
	case settingsWrittenBy[r.path] == r.method:
		return t.keepSettings(ctx, r.path)
	case r.validates():
		return nil
	}
	live, err := t.admitSubject(ctx, r)
	if err != nil {
		return err
	}
	t.restore(r.body, live, "")
	t.noteDrives(live)
	if err := t.admitLinks(ctx, r, live); err != nil {
		return err
	}
	switch {
	case k.path == simulator.ProfilesPath && r.method != http.MethodDelete:
		return t.admitProfile(ctx, r, live)
	case k.path == simulator.JBODsPath && r.creates() &&
		len(r.object().Strings("driveEnclosureUris"))+len(r.object().Strings("driveBayUris")) == 0:
		return lack(needs(simulator.DriveEnclosuresPath, "wherever the appliance finds drives"))
	}
	return nil
}

func (t *Tenant) keepSettings(ctx context.Context, uri string) error {
	settings, err := t.client.Get(ctx, uri)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil && t.before[uri] == nil {
		t.before[uri] = settings
	}
	return err
}

func (t *Tenant) keepSpare(spare jsondoc.Object) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if uri := spare.String("uri"); t.spares[uri] == nil {
		t.spares[uri] = spare
	}
}

// subjectOf returns the object that a write changes, and whether only its labels or scopes.
func subjectOf(r request) (uri string, indirect bool) {
	switch {
	case r.path == labelsPath:
		return r.object().String("resourceUri"), true
	case r.path == usersPath && r.method == http.MethodPut:
		return usersPath + "/" + r.object().String("userName"), false
	}
	if about, uri := cutAbout(r.path); about != "" {
		return uri, true
	}
	_, uri = kindOf(r.path)
	return uri, false
}

// admitSubject returns what the appliance holds of the object, if anything.
func (t *Tenant) admitSubject(ctx context.Context, r request) (jsondoc.Object, error) {
	uri, indirect := subjectOf(r)
	switch {
	case uri == "" && r.creates() && r.object() != nil:
		return nil, nil
	case r.method == http.MethodPost && !r.creates() && !indirect && !t.knowsAsOwn(uri) && !t.isSpare(uri):
		return nil, cannotMake(r)
	case !isPlain(uri):
		return nil, notOurs(r)
	}
	live, err := t.client.Get(ctx, uri)
	switch {
	case errors.Is(err, client.ErrNotFound) && (r.creates() || t.knowsAsOwn(uri)):
		return nil, nil
	case err != nil && !errors.Is(err, client.ErrNotFound):
		return nil, err
	case live.String("uri") == uri && t.isOwn(live):
		return live, nil
	case t.isSpare(uri) && t.onlyMarks(ctx, r, uri):
		return nil, t.checkFree(ctx, uri)
	case t.isSpare(uri) && r.method != http.MethodDelete && !indirect:
		if err = t.checkFree(ctx, uri); err == nil {
			t.keepSpare(live)
		}
		return live, err
	case r.method == http.MethodPatch && slices.Contains(t.frames, r.path):
		return live, t.admitFramePatch(ctx, r, live)
	}
	return nil, notOurs(r)
}

// onlyMarks reports whether a write changes nothing but the labels with which the provider records a stop.
func (t *Tenant) onlyMarks(ctx context.Context, r request, uri string) bool {
	if !strings.HasPrefix(r.path, labelsPath) {
		return false
	}
	live, err := t.client.Get(ctx, labelsPath+uri)
	before, wasMarked := withoutMarks(live)
	after, isMarked := withoutMarks(r.object())
	return err == nil && (wasMarked || isMarked) && slices.Equal(before, after)
}

func withoutMarks(doc jsondoc.Object) (others []string, marked bool) {
	for _, label := range doc.Objects("labels") {
		if name := label.String("name"); strings.HasPrefix(name, power.MarkLabel) {
			marked = true
		} else {
			others = append(others, name)
		}
	}
	return others, marked
}

// checkFree notices a spare that somebody has taken since the run began.
func (t *Tenant) checkFree(ctx context.Context, uri string) error {
	server, err := t.client.Get(ctx, uri)
	if err != nil || server.String("serverProfileUri") == "" {
		return err
	}
	profile, err := t.client.Get(ctx, server.String("serverProfileUri"))
	switch {
	case errors.Is(err, client.ErrNotFound) || t.isOwn(profile):
		return nil
	case err != nil:
		return err
	}
	return lack(fmt.Sprintf("needs a spare that is in use: %q has the profile %q", server.String("name"), profile.String("name")))
}

// admitLinks checks what a write refers to anew, since a profile takes a server by its link.
func (t *Tenant) admitLinks(ctx context.Context, r request, live jsondoc.Object) error {
	k, _ := kindOf(r.path)
	held := append(linksIn(live), r.path)
	for _, link := range linksIn(r.body) {
		if slices.Contains(held, link) || isPlain(link) && isCatalogue(link) {
			continue
		}
		_, uri := kindOf(link)
		if err := t.admitLink(ctx, k, uri, isPlain(link)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tenant) admitLink(ctx context.Context, from kind, uri string, plain bool) error {
	switch how := t.lent[uri].loan; {
	case !plain || uri == "":
		return refusal("refers to what is neither its own nor lent: a URI that is not plain")
	case how == spare:
		return t.checkFree(ctx, uri)
	case how == standIn, how == related && path.Dir(uri) != from.reconfigures,
		t.knowsAsOwn(uri), t.hasDiscovered(uri), isCatalogue(uri):
		return nil
	}
	if reason := t.Lacking(uri); reason != "" {
		return lack(reason)
	}
	linked, err := t.client.Get(ctx, uri)
	switch {
	case errors.Is(err, client.ErrNotFound) || t.isOwn(linked):
		return nil
	case err != nil:
		return err
	}
	return refusal("refers to what is neither its own nor lent: " + uri)
}

// admitProfile checks what a profile takes without a link: a bay, and drives.
func (t *Tenant) admitProfile(ctx context.Context, r request, live jsondoc.Object) error {
	if err := t.admitBay(r); err != nil {
		return err
	}
	jbods := slices.Concat(jbodsOf(r.object()), jbodsOf(live))
	for _, entry := range jbodsOf(r.object()) {
		if entry.String("name") == "" && entry.String("sasLogicalJBODUri") == "" {
			return cannotMake(r)
		}
	}
	frames := []string{r.object().String("enclosureUri")}
	for _, link := range slices.Concat(linksIn(r.body), linksIn(live)) {
		if collection := path.Dir(link); collection == simulator.TemplatesPath || collection == simulator.HardwarePath {
			linked, err := t.client.Get(ctx, link)
			if err != nil && !errors.Is(err, client.ErrNotFound) {
				return err
			}
			jbods, frames = append(jbods, jbodsOf(linked)...), append(frames, linked.String("locationUri"))
		}
	}
	notLent := func(frame string) bool { return frame != "" && !t.spareDrives[frame] }
	if len(jbods) > 0 && slices.ContainsFunc(frames, notLent) {
		return lack(needs(simulator.DriveEnclosuresPath, "every drive enclosure in the blade's frame"))
	}
	return nil
}

func jbodsOf(profile jsondoc.Object) []jsondoc.Object {
	return profile.Object("localStorage").Objects("sasLogicalJBODs")
}

// admitBay also puts the bay's own number in place of the one that is shown.
func (t *Tenant) admitBay(r request) error {
	for _, operation := range objectsAt(r.body) {
		if strings.HasPrefix(operation.String("path"), "/enclosure") || strings.HasPrefix(operation.String("path"), "/localStorage/sasLogicalJBODs") {
			return notOurs(r)
		}
	}
	profile := r.object()
	if profile["enclosureBay"] == nil {
		return nil
	}
	if number := t.actualBay(profile.String("enclosureUri"), profile.Int("enclosureBay")); number != 0 {
		profile["enclosureBay"] = jsondoc.Int(number)
		return nil
	}
	return lack(needs(simulator.HardwarePath, fmt.Sprint("bay ", profile["enclosureBay"])))
}
