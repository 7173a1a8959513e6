package appliance

import (
	"net/http"
	"regexp"
	"strings"

	"terraform-provider-oneview/internal/simulator/core"
	"terraform-provider-oneview/internal/simulator/rest"
)

const remoteArchivePath = rest.BackupsPath + "/remotearchive"

var (
	backupScheduleShape = core.Record(core.StampFields, core.Flags("enabled"), core.Integers("port"),
		core.Texts("remoteServerName remoteServerDir remoteServerPublicKey userName password scheduleTime"),
		core.Enum("protocol", "SCP SFTP"), core.Enum("scheduleInterval", "NONE DAILY WEEKLY"), core.TextLists("scheduleDays"))
	factoryBackupSchedule = core.Object{
		"type": "BackupConfig", "enabled": false, "remoteServerName": nil, "port": 22, "remoteServerDir": "",
		"remoteServerPublicKey": nil, "userName": nil, "password": nil, "protocol": "SCP",
		"scheduleInterval": "NONE", "scheduleDays": []string{}, "scheduleTime": nil,
	}

	timeOfDay = regexp.MustCompile(`^([01]?\d|2[0-3]):[0-5]\d$`)
	weekdays  = strings.Fields("SU MO TU WE TH FR SA")
)

func (s *Family) serveBackups() {
	s.serveSettings(setting{
		method: http.MethodPut, uri: rest.BackupSchedulePath, shape: backupScheduleShape, prepare: s.prepareBackupSchedule,
	})
	s.ServeReadOnly(rest.BackupsPath)
	s.Handle(http.MethodPost, rest.BackupsPath, s.backUp)
	s.Handle(http.MethodPut, remoteArchivePath+"/{any}", s.sendBackup)
}

func (s *Family) prepareBackupSchedule(_, doc core.Object) error {
	interval, days := doc.Text("scheduleInterval"), doc.Texts("scheduleDays")
	switch {
	case !doc.Flag("enabled"):
		return nil
	case interval != "NONE" && !timeOfDay.MatchString(doc.Text("scheduleTime")):
		return core.Invalid("INVALID_PARAMETER", "A schedule needs a scheduleTime such as 23:00.")
	case interval == "WEEKLY" && len(days) == 0, len(core.Except(days, weekdays)) > 0:
		return core.Invalid("INVALID_PARAMETER", "A weekly schedule needs scheduleDays among %s.", strings.Join(weekdays, ", "))
	}
	return core.FirstError(
		func() error { return checkHostAndPort(doc, "remoteServerName", "port") },
		func() error { return core.RequireFields(doc, "remoteServerPublicKey", "userName", "password") },
		func() error { return s.logInToBackupServer(doc, doc.Text("password")) },
	)
}

func (s *Family) logInToBackupServer(schedule core.Object, password string) error {
	return s.devices.LogInToDevice(core.Object{"hostname": schedule["remoteServerName"], "password": password})
}

// backUp makes a backup with no content, in place of the one before.
func (s *Family) backUp(c *core.Call) (core.Reply, error) {
	uri := core.NewURI(rest.BackupsPath)
	id := core.IDOf(uri)
	backup := core.Object{
		"uri": uri, "id": id, "saveUri": remoteArchivePath + "/" + id, "downloadUri": rest.BackupsPath + "/archive/" + id,
	}
	return s.Start(c, core.Job{Name: core.TaskCreate, Resource: backup, Apply: func() error {
		for _, earlier := range s.Members(rest.BackupsPath) {
			s.Forget(earlier.URI())
		}
		s.Put(uri, backup)
		return nil
	}})
}

func (s *Family) sendBackup(c *core.Call) (core.Reply, error) {
	backup, schedule := s.Docs[rest.BackupsPath+"/"+core.IDOf(c.Path)], s.settingsAt(rest.BackupSchedulePath)
	switch {
	case backup == nil:
		return core.Reply{}, s.NotFound(c.Path)
	case !schedule.Flag("enabled"):
		return core.Reply{}, core.Invalid("REMOTE_BACKUP_DISABLED", "No remote server is enabled for backups.")
	}
	return s.Start(c, core.Job{Name: core.TaskUpdate, Resource: backup, Apply: func() error {
		return s.logInToBackupServer(schedule, s.secrets[schedule.URI()])
	}})
}
