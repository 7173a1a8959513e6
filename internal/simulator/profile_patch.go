package simulator

import (
	"slices"
	"strings"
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

// replacement spells a replace operation as "path=value". Any other operation gives "".
func replacement(operation object) string {
	if operation.text("op") != "replace" {
		return ""
	}
	return operation.text("path") + "=" + scalar(operation["value"])
}

func (s *Simulator) patchProfile(c *call) (reply, error) {
	operations, err := s.beginPatch(c)
	if err != nil {
		return reply{}, err
	}
	server := c.doc.text("serverHardwareUri")
	checks := []func() error{func() error { return s.checkIdle(server) }}
	var effects []func() error
	for _, operation := range operations {
		step, err := s.profileStep(c.doc, operation)
		if err != nil {
			return reply{}, err
		}
		checks, effects = append(checks, step.check), append(effects, step.apply)
	}
	settle := func() {
		s.change(c.uri, object{"inProgress": false})
		s.review(s.docs[c.uri])
	}
	return s.start(c, job{
		name: TaskUpdate, resource: c.doc, alsoLocks: []string{server}, undo: settle,
		check:      func() error { return firstError(checks...) },
		begin:      func(taskURI string) { s.change(c.uri, object{"inProgress": true, "taskUri": taskURI}) },
		apply:      func() error { return firstError(append(effects, alwaysSucceeds(settle).apply)...) },
		markFailed: func() { s.markProfileFailed(c.uri, TaskUpdate) },
	})
}

func (s *Simulator) profileStep(profile, operation object) (patchStep, error) {
	uri, action := profile.uri(), replacement(operation)
	switch action {
	case "/templateCompliance=Compliant":
		return s.conformStep(uri), nil
	case "/templateCompliance=PendingCompliance":
		step := alwaysSucceeds(func() { s.stagedUpdates[uri] = true })
		step.check = func() error { return s.checkLinked(profile) }
		return step, nil
	case "/templateCompliance=PendingComplianceCancelled":
		return alwaysSucceeds(func() { delete(s.stagedUpdates, uri) }), nil
	case "/refreshState=RefreshPending":
		return alwaysSucceeds(func() { s.change(uri, object{"refreshState": "NotRefreshing"}) }), nil
	case "/sanstorage/regenerateChapSecrets=":
		return alwaysSucceeds(func() { regenerateCHAPSecrets(s.docs[uri]) }), nil
	case "/serverHardwareReapplyState=ApplyPending":
		return s.reapplyStep(profile, "serverHardware"), nil
	}
	section, reapplies := strings.CutSuffix(strings.TrimPrefix(action, "/"), "/reapplyState=ApplyPending")
	if reapplies && slices.Contains(reappliedSections, section) {
		return s.reapplyStep(profile, section), nil
	}
	if match := renamePath.FindStringSubmatch(operation.text("path")); match != nil && action != "" && operation.text("value") != "" {
		return s.renameStep(uri, match[1], match[2], operation.text("value")), nil
	}
	return patchStep{}, unsupportedPatch(operation)
}

// reapplyStep keeps all data, and mends a profile whose last task failed.
func (s *Simulator) reapplyStep(profile object, section string) patchStep {
	server := s.linked(profile, "serverHardwareUri")
	step := alwaysSucceeds(func() {
		s.change(profile.uri(), object{"state": "Normal", "status": "OK"})
		s.change(server.uri(), object{"state": "ProfileApplied"})
		if section == "firmware" {
			s.activateFirmware(profile)
		}
	})
	needsOff := slices.Contains([]string{"serverHardware", "connectionSettings", "localStorage"}, section) ||
		(section == "firmware" && installsOffline(profile))
	step.check = func() error {
		if needsOff && isRunning(server) {
			return s.serverNotOff("ServerNotOffWithCauseForNoServerChange", server, cannotChange([]string{section}))
		}
		return nil
	}
	return step
}

func (s *Simulator) checkLinked(profile object) error {
	if s.linked(profile, "serverProfileTemplateUri") == nil {
		return invalid("ProfileHasNoTemplate", "%s is not linked to a server profile template.", mention(profile))
	}
	return nil
}

// conformStep updates a profile from its template.
func (s *Simulator) conformStep(uri string) patchStep {
	var d *draft
	prepare := func() error {
		d = s.conformingDraft(s.docs[uri])
		return firstError(func() error { return s.checkLinked(d.old) }, d.prepareProfile)
	}
	return patchStep{check: prepare, apply: func() error {
		return firstError(prepare, func() error { return d.applyProfile() })
	}}
}

func (s *Simulator) conformingDraft(profile object) *draft {
	d := s.newDraft(profile, s.compare(profile).conformed)
	d.fromAppliance, d.force = true, force{"all"}
	d.locate()
	return d
}

// applyStagedUpdate follows a power-off. An update that fails stays staged.
func (s *Simulator) applyStagedUpdate(profileURI string) {
	if s.stagedUpdates[profileURI] {
		s.stagedUpdates[profileURI] = s.conformStep(profileURI).apply() != nil
	}
}
