package appliance

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/oneview"
)

// backupTimeout is what HPE's library allows for the backup alone, and as much again for its transfer.
const backupTimeout = 90 * time.Minute

type scheduleModel struct {
	lifecycle.Base
	Enabled   types.Bool   `tfsdk:"enabled"   ov:"enabled"`
	Protocol  types.String `tfsdk:"protocol"  ov:"protocol"`
	Server    types.String `tfsdk:"server"    ov:"remoteServerName"`
	Port      types.Int64  `tfsdk:"port"      ov:"port"`
	Directory types.String `tfsdk:"directory" ov:"remoteServerDir"`
	HostKey   types.String `tfsdk:"host_key"  ov:"remoteServerPublicKey"`
	Username  types.String `tfsdk:"username"  ov:"userName"`
	Password  types.String `tfsdk:"password"  ov:"password"`
	Interval  types.String `tfsdk:"interval"  ov:"scheduleInterval"`
	Days      types.Set    `tfsdk:"days"      ov:"scheduleDays"`
	Time      types.String `tfsdk:"time"      ov:"scheduleTime"`
}

var timeOfDay = regexp.MustCompile(`^\s*([01]?\d|2[0-3]):[0-5]\d\s*$`)

func backupSchedule() lifecycle.Resource[*scheduleModel] {
	at := attrs.Spelt("When a backup starts, by the appliance's clock, such as `02:30`.", func(typed string) string {
		return fmt.Sprintf("%05s", strings.TrimSpace(typed))
	}, nil)
	at.Validators = append(at.Validators, stringvalidator.RegexMatches(timeOfDay, "must be a time from 00:00 to 23:59"))
	return lifecycle.Resource[*scheduleModel]{
		Name: "backup_schedule", Kind: oneview.BackupSchedule,
		Build: lifecycle.Build[*scheduleModel]{Review: reviewSchedule},
		Store: lifecycle.Store[*scheduleModel]{NeedsSecrets: true},
		Schema: schema.Schema{
			MarkdownDescription: "The server to which the appliance sends its backups, and when it makes them. " +
				"With each change, the appliance writes a test file there. To back up now, use the action `oneview_backup`.",
			Attributes: attrs.Map{
				"enabled":   enabledAttribute("Whether backups go to the server."),
				"protocol":  attrs.Enum("How backups are sent.", "SCP", "SFTP"),
				"server":    attrs.Caseless("Host name or IP address of the server."),
				"port":      portAttribute("SSH port of the server, usually 22."),
				"directory": attrs.Trimmed("Folder on the server."),
				"host_key":  attrs.Trimmed("Public host key of the server, as OpenSSH writes it: `ssh-rsa AAAA...`."),
				"username":  attrs.Trimmed("Account on the server."),
				"password":  attrs.Secret("Password of that account. While `enabled` is true, every change needs it, and sends it."),
				"interval":  attrs.Enum("How often a backup is made.", "NONE", "DAILY", "WEEKLY"),
				"days":      attrs.SetOf(attrs.Enum("Days of a weekly backup.", "SU", "MO", "TU", "WE", "TH", "FR", "SA")),
				"time":      at,
			},
		},
	}
}

func reviewSchedule(
	_ context.Context, in lifecycle.Input[*scheduleModel], req lifecycle.Request, _ *diag.Diagnostics,
) error {
	if !req.Doc.Bool("enabled") {
		return nil
	}
	return needsPassword(in.Change, req, in.Secrets.Password)
}

type backupModel struct {
	lifecycle.Base
	KeepLocal types.Bool `tfsdk:"keep_local" ov:"-"`
}

func backupAction() func() action.Action {
	return lifecycle.NewAction(lifecycle.Action[*backupModel]{
		Name: "backup", Verb: "back up", Noun: "appliance", Timeout: backupTimeout, Invoke: backUp,
		Subject: func(*backupModel) string { return "OneView" },
		Description: "Backs the appliance up, and sends the backup to the server of `oneview_backup_schedule`. " +
			"The appliance itself holds only its latest backup.",
		Arguments: attrs.Map{
			"keep_local": attrs.Switch("Leaves the backup on the appliance, to be downloaded. Without it, the action fails if no server is enabled."),
		},
	})
}

func backUp(ctx context.Context, call lifecycle.Call, config *backupModel) error {
	sends := !config.KeepLocal.ValueBool()
	if sends {
		schedule, err := call.Client.Get(ctx, oneview.BackupSchedule.Collection)
		if err != nil {
			return err
		}
		if !schedule.Bool("enabled") {
			return errors.New("no server is enabled for backups. Enable one with oneview_backup_schedule, or set keep_local = true")
		}
	}
	made, err := call.Submit(ctx, client.Request{Method: http.MethodPost, URI: oneview.Backups.Collection})
	if err != nil || !sends {
		return err
	}
	if err := sendBackup(ctx, call, made.ResourceURI); err != nil {
		return fmt.Errorf("the backup is on the appliance, and has not reached the server: %w", err)
	}
	return nil
}

func sendBackup(ctx context.Context, call lifecycle.Call, uri string) error {
	if _, ok := oneview.Backups.URI(uri); !ok {
		return errors.New("its task does not give its URI")
	}
	backup, err := call.Client.Get(ctx, uri)
	if err != nil {
		return err
	}
	saveURI := backup.String("saveUri")
	if !strings.HasPrefix(saveURI, oneview.Backups.Collection+"/") {
		return fmt.Errorf("%s has no saveUri below %s", uri, oneview.Backups.Collection)
	}
	return call.Write(ctx, client.Request{Method: http.MethodPut, URI: saveURI})
}
