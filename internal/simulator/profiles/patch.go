package profiles

import (
	"cmp"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/view"
)

// reappliedSections are those with a reapplyState.
var reappliedSections = []string{
	"firmware", "connectionSettings", "localStorage", "sanStorage", "bios", "osDeploymentSettings", "managementProcessor",
}

// patchStep is one operation of a PATCH. Every step is checked before any is applied.
type patchStep struct{ check, apply func() error }

func alwaysSucceeds(effect func()) patchStep {
	return patchStep{check: func() error { return nil }, apply: func() error {
		effect()
		return nil
	}}
}

func (s *Family) patchProfile(c *core.Call) (core.Reply, error) {
	operations, err := s.BeginPatch(c)
	if err != nil {
		return core.Reply{}, err
	}
	server := c.Doc.Text("serverHardwareUri")
	checks := []func() error{func() error { return s.CheckIdle(server) }}
	var effects []func() error
	for _, operation := range operations {
		step, err := s.profileStep(c.Doc, operation)
		if err != nil {
			return core.Reply{}, err
		}
		checks, effects = append(checks, step.check), append(effects, step.apply)
	}
	settle := func() {
		s.Change(c.URI, core.Object{"inProgress": false})
		s.review(s.Docs[c.URI])
	}
	return s.Start(c, core.Job{
		Name: core.TaskUpdate, Resource: c.Doc, AlsoLocks: []string{server}, Undo: settle,
		Check:      func() error { return core.FirstError(checks...) },
		Begin:      func(taskURI string) { s.Change(c.URI, core.Object{"inProgress": true, "taskUri": taskURI}) },
		Apply:      func() error { return core.FirstError(append(effects, alwaysSucceeds(settle).apply)...) },
		MarkFailed: func() { s.markProfileFailed(c.URI, core.TaskUpdate) },
	})
}

func (s *Family) profileStep(profile, operation core.Object) (patchStep, error) {
	uri, action := profile.URI(), core.Replacement(operation)
	switch action {
	case "/templateCompliance=Compliant":
		return s.conformStep(uri), nil
	case "/templateCompliance=PendingCompliance":
		step := alwaysSucceeds(func() { s.stagedUpdates[uri] = true })
		step.check = func() error { return cmp.Or(s.checkLinked(profile), s.checkStageable(profile)) }
		return step, nil
	case "/templateCompliance=PendingComplianceCancelled":
		return alwaysSucceeds(func() { delete(s.stagedUpdates, uri) }), nil
	case "/refreshState=RefreshPending":
		return alwaysSucceeds(func() { s.Change(uri, core.Object{"refreshState": "NotRefreshing"}) }), nil
	case "/sanstorage/regenerateChapSecrets=":
		return alwaysSucceeds(func() { regenerateCHAPSecrets(s.Docs[uri]) }), nil
	case "/serverHardwareReapplyState=ApplyPending":
		return s.reapplyStep(profile, "serverHardware"), nil
	}
	section, reapplies := strings.CutSuffix(strings.TrimPrefix(action, "/"), "/reapplyState=ApplyPending")
	if reapplies && slices.Contains(reappliedSections, section) {
		return s.reapplyStep(profile, section), nil
	}
	match := renamePath.FindStringSubmatch(operation.Text("path"))
	if match != nil && action != "" && operation.Text("value") != "" {
		return s.renameStep(uri, match[1], match[2], operation.Text("value")), nil
	}
	return patchStep{}, core.UnsupportedPatch(operation)
}

// reapplyStep keeps all data, and mends a profile whose last task failed.
func (s *Family) reapplyStep(profile core.Object, section string) patchStep {
	server := s.Linked(profile, "serverHardwareUri")
	step := alwaysSucceeds(func() {
		s.Change(profile.URI(), core.Object{"state": "Normal", "status": "OK"})
		s.Change(server.URI(), core.Object{"state": "ProfileApplied"})
		if section == "firmware" {
			s.installFirmware(profile)
		}
	})
	needsOff := slices.Contains([]string{"serverHardware", "connectionSettings", "localStorage"}, section)
	if section == "firmware" {
		needsOff = installsOffline(profile)
	}
	step.check = func() error {
		if needsOff && view.IsRunning(server) {
			return s.serverNotOff("ServerNotOffWithCauseForNoServerChange", server, cannotChange([]string{section}))
		}
		return nil
	}
	return step
}

func (s *Family) checkLinked(profile core.Object) error {
	if s.Linked(profile, "serverProfileTemplateUri") == nil {
		return core.Invalid("ProfileHasNoTemplate", "%s is not linked to a server profile template.", core.Mention(profile))
	}
	return nil
}

func (s *Family) checkStageable(profile core.Object) error {
	if !view.IsRunning(s.Linked(profile, "serverHardwareUri")) {
		return core.Invalid("ServerNotOnForStaging", "An update can be staged only for a server that is running.")
	}
	return nil
}

// conformStep updates a profile from its template.
func (s *Family) conformStep(uri string) patchStep {
	var d *draft
	prepare := func() error {
		d = s.conformingDraft(s.Docs[uri])
		return core.FirstError(func() error { return s.checkLinked(d.old) }, d.prepareProfile)
	}
	return patchStep{check: prepare, apply: func() error {
		return core.FirstError(prepare, func() error { return d.applyProfile() })
	}}
}

func (s *Family) conformingDraft(profile core.Object) *draft {
	d := s.newDraft(profile, s.compare(profile).conformed)
	d.fromAppliance, d.force = true, force{"all"}
	d.locate()
	return d
}

// applyStagedUpdate follows a power-off. An update that fails stays staged.
func (s *Family) applyStagedUpdate(profileURI string) {
	if s.stagedUpdates[profileURI] {
		s.stagedUpdates[profileURI] = s.conformStep(profileURI).apply() != nil
	}
}
