package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/simulator"
)

// parallelReads is low, since the appliance is in production.
const parallelReads = 4

// repliesBelow lists, by collection, what is read for each member beside its scopes.
var repliesBelow = map[string][]string{
	simulator.HardwarePath: {"/localStorage", "/localStorageV2"},
	simulator.JBODsPath:    {"/drives"},
}

// unlisted are the collections that are not read as a list. Tasks are history,
// and far outnumber all else. The appliance has no list of the others.
var unlisted = []string{
	simulator.TasksPath, simulator.ServerCertificatesPath, simulator.IDPoolsPath,
	simulator.RangesPath, simulator.MACRangesPath, simulator.WWNRangesPath, simulator.SerialRangesPath,
}

// applianceSettings are documents in no collection.
var applianceSettings = []string{
	simulator.SSHAccessPath, simulator.TimeAndLocalePath, simulator.LoginSettingsPath, simulator.OwnCertificatePath,
	simulator.BackupSchedulePath, simulator.EmailPath, simulator.ProxyPath, simulator.RemoteSyslogPath,
	simulator.AuditForwardingPath, simulator.ApplianceNetworkPath,
}

// narrowed keeps to the active alerts, since the others are history too.
var narrowed = map[string]url.Values{simulator.AlertsPath: {"filter": {"alertState='Active'"}}}

// collector gathers the documents of one appliance.
type collector struct {
	client *client.Client

	mu        sync.Mutex
	documents map[string]simulator.Document
	skipped   map[skip]bool
}

func takeSnapshot(ctx context.Context, c *client.Client) (*snapshot, error) {
	version, err := c.APIVersion(ctx)
	if err != nil {
		return nil, err
	}
	if version < simulator.MinAPIVersion {
		return nil, fmt.Errorf("the API version is %d, and the simulator needs %d or later", version, simulator.MinAPIVersion)
	}
	snap := &snapshot{
		header: header{formatName, formatVersion}, APIVersion: version, TakenAt: time.Now().UTC().Format(time.RFC3339),
		Endpoint: c.Endpoint(),
	}
	found := &collector{client: c, documents: map[string]simulator.Document{}, skipped: map[skip]bool{}}
	if err := found.readAll(ctx); err != nil {
		return nil, err
	}
	snap.Documents = found.documents
	snap.Skipped = slices.AppendSeq([]skip{}, maps.Keys(found.skipped))
	slices.SortFunc(snap.Skipped, func(a, b skip) int { return cmp.Compare(a.URI+" "+a.Reason, b.URI+" "+b.Reason) })
	_, unknown, err := snap.load(simulator.Options{})
	if err != nil {
		return nil, fmt.Errorf("the simulator cannot serve what was read: %w", err)
	}
	snap.UnknownFields = append([]string{}, unknown...)
	return snap, nil
}

func (c *collector) readAll(ctx context.Context) error {
	collections := slices.DeleteFunc(simulator.New(simulator.Options{Empty: true}).Collections(), func(p string) bool {
		return slices.Contains(unlisted, p)
	})
	for _, collection := range collections {
		if err := c.readCollection(ctx, collection); err != nil {
			return fmt.Errorf("cannot read %s: %w", collection, err)
		}
	}
	if len(c.skipped) == len(collections) {
		return errors.New("the appliance refused every read. Check the user's role")
	}
	for _, pool := range []string{simulator.MACPoolPath, simulator.WWNPoolPath, simulator.SerialPoolPath} {
		if err := c.readDetail(ctx, pool, pool); err != nil {
			return err
		}
	}
	return c.readDetails(ctx)
}

func (c *collector) readCollection(ctx context.Context, collection string) error {
	members, err := c.client.ListAll(ctx, collection, narrowed[collection])
	if err != nil {
		return c.skipIfWithheld(collection, err)
	}
	for _, member := range members {
		uri := member.String("uri")
		if path.Dir(uri) == collection && !strings.ContainsAny(uri, "?#{}") {
			c.keep(uri, member)
		} else {
			c.skip(collection+"/*", "a member has no URI in this collection")
		}
	}
	return nil
}

func (c *collector) readDetails(ctx context.Context) error {
	uris := slices.Sorted(maps.Keys(c.documents))
	tags := slices.DeleteFunc([]string{simulator.ScopesPath, simulator.LabelsPath}, func(collection string) bool {
		return !slices.ContainsFunc(uris, func(uri string) bool { return path.Dir(uri) == collection })
	})
	// Each URI has a pattern, so that one refusal for a thousand servers is noted once.
	patterns := map[string]string{}
	for _, uri := range applianceSettings {
		patterns[uri] = uri
	}
	for _, uri := range uris {
		anyMember := path.Dir(uri) + "/*"
		for _, below := range repliesBelow[path.Dir(uri)] {
			patterns[uri+below] = anyMember + below
		}
		for _, member := range jsondoc.Object(c.documents[uri]).Strings("rangeUris") {
			if ranges := path.Dir(member); ranges == simulator.RangesPath || ranges == uri+"/ranges" {
				patterns[member] = ranges + "/*"
			}
		}
		for _, collection := range tags {
			assignments := collection + "/resources"
			if c.documents[uri]["scopesUri"] != nil {
				patterns[assignments+uri] = assignments + anyMember
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for uri, pattern := range patterns {
		group.Go(func() error { return c.readDetail(ctx, uri, pattern) })
	}
	return group.Wait()
}

func (c *collector) readDetail(ctx context.Context, uri, pattern string) error {
	value, err := c.client.GetValue(ctx, uri)
	err = c.skipIfWithheld(pattern, err)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", uri, err)
	}
	switch value := value.(type) {
	case jsondoc.Object:
		c.keep(uri, value)
	case jsondoc.Array:
		c.keep(uri, jsondoc.Object{"members": value})
	}
	return nil
}

// skipIfWithheld notes a read that the appliance lacks or forbids, and returns
// any other error. The client wraps a refused login, which is fatal.
func (c *collector) skipIfWithheld(uri string, err error) error {
	withheld := []int{
		http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound,
		http.StatusMethodNotAllowed, http.StatusGone, http.StatusNotImplemented,
	}
	refusal, ok := errors.AsType[*client.APIError](err)
	if !ok || errors.Unwrap(err) != nil || !slices.Contains(withheld, refusal.Status) {
		return err
	}
	c.skip(uri, strings.TrimSpace(fmt.Sprintf("HTTP %d %s", refusal.Status, refusal.Code)))
	return nil
}

func (c *collector) keep(uri string, doc jsondoc.Object) {
	jsondoc.RemoveSecrets(doc)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.documents[uri] = doc
}

func (c *collector) skip(uri, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.skipped[skip{uri, reason}] = true
}
