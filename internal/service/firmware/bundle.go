package firmware

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/service/inuse"
)

const uploadURI = "/rest/firmware-bundles"

type bundleModel struct {
	lifecycle.Base
	summary
	Source         types.String `tfsdk:"source"          ov:"-"`
	SHA256         types.String `tfsdk:"sha256"          ov:"-,fixed"`
	SignatureFiles types.Set    `tfsdk:"signature_files" ov:"-"`
}

func (m *bundleModel) file() localFile { return fileAt("source", m.Source.ValueString()) }

type bundleChange = lifecycle.Change[bundleModel]

func bundle() *lifecycle.Definition[bundleModel] {
	checksum := attrs.Caseless("SHA-256 of the file, in hexadecimal, as HPE publishes it. If it is set, a file that has another is not uploaded, " +
		"and changing it replaces the bundle. Unset, it records what was uploaded.")
	checksum.Validators = append(checksum.Validators, stringvalidator.RegexMatches(regexp.MustCompile(`^\s*[[:xdigit:]]{64}\s*$`), "must be 64 hexadecimal digits"))
	return &lifecycle.Definition[bundleModel]{
		Name: "firmware_bundle", Kind: baselines, Timeout: uploadTimeout, ID: client.LastPart, Harm: inuse.Harm[bundleModel](installedBy),
		Listable: func(doc jsondoc.Object) bool { return !isCustom(doc) },
		Address:  func(m *bundleModel) string { return m.file().ids()[0] },
		Twins:    sameFile, Compare: compareFiles, Derive: readBundle, Review: reviewFiles,
		Post: uploadBundle, Send: sendNothing[bundleModel], Apply: addSignatures,
		Schema: schema.Schema{
			MarkdownDescription: "A service pack or hotfix, uploaded from a local file to the appliance's internal repository.\n\n" +
				"The appliance knows a bundle by the name of its file. While that and `sha256` stay the same, nothing is uploaded again or even read, " +
				"so the file may move, or be absent from later runs. To follow a file whose content changes under one name, set `sha256 = filesha256(...)`.\n\n" +
				"The file is streamed, so its size does not affect memory. `TF_LOG_PROVIDER=INFO` shows the progress.",
			Attributes: attrs.Join(summaryAttributes(), attrs.Map{
				"source": attrs.Uncomputed(attrs.Trimmed("Path of the file, which must have the name that HPE gave it. " +
					"A create needs it, and the file must exist when that is planned. A file of another name replaces the bundle.")),
				"sha256": checksum,
				"signature_files": attrs.SetOf(attrs.Trimmed("Paths of a hotfix's `.compsig` files, which hotfixes for Gen10 and later need. " +
					"Those that the appliance lacks are uploaded. One that is taken out of the list stays on the appliance.")),
			}),
		},
	}
}

func sameFile(ctx context.Context, change *bundleChange) ([]jsondoc.Object, error) {
	members, err := change.Client.Members(ctx, baselines)
	return slices.DeleteFunc(members, func(doc jsondoc.Object) bool { return !change.Plan.file().became(doc) }), err
}

func compareFiles(config, prior *bundleModel) []string {
	if config.Source.IsNull() || prior.Source.IsNull() || config.file().name() == prior.file().name() {
		return nil
	}
	return []string{"source"}
}

func readBundle(_ context.Context, reading *lifecycle.Reading[bundleModel]) error {
	live, known := reading.Live, reading.Known
	if live.SHA256 = known.SHA256; known.SHA256.IsUnknown() {
		live.SHA256 = mapper.StringOrNull(strings.Join(reading.Notes[checksumNote], ""))
	}
	if live.SignatureFiles = types.SetNull(types.StringType); mapper.Known(known.SignatureFiles) {
		live.SignatureFiles = mapper.StringSet(slices.DeleteFunc(mapper.Strings(known.SignatureFiles), func(path string) bool {
			return lacksSignature(reading.Doc, signatureAt(path))
		}))
	}
	return nil
}

// reviewFiles finds a missing or damaged file in the plan, before a replacement has deleted the old bundle.
func reviewFiles(ctx context.Context, change *bundleChange, _ *diag.Diagnostics) error {
	var problems []error
	switch file := change.Plan.file(); {
	case change.Undecided("source"):
	case change.Creating():
		problems = append(problems, file.use(func(upload *client.Upload) (err error) {
			if mapper.Known(change.Declared.SHA256) {
				_, err = verify(ctx, upload, change.Declared.SHA256.ValueString())
			}
			return err
		}))
	case change.Prior.Source.IsNull() && file.path != "" && !file.became(jsondoc.Object{"uri": change.URI}):
		change.Warn("source seems to be another file", fmt.Sprintf("The bundle is %s, which does not fit the name %q. The path is recorded, and nothing is uploaded.", change.URI, file.name()))
	}
	for _, file := range missingSignatures(change, change.Before) {
		problems = append(problems, file.use(func(*client.Upload) error { return nil }))
	}
	return errors.Join(problems...)
}

// checksumNote carries the checksum from the upload to the read-back.
const checksumNote = "uploaded_sha256"

func uploadBundle(ctx context.Context, change *bundleChange) (result client.Result, err error) {
	err = change.Plan.file().use(func(upload *client.Upload) error {
		sum, err := verify(ctx, upload, change.Declared.SHA256.ValueString())
		if err != nil {
			return err
		}
		change.Notes[checksumNote] = []string{sum}
		if scopes := change.Doc.Strings("initialScopeUris"); len(scopes) > 0 {
			upload.Header = http.Header{"Initialscopeuris": {strings.Join(scopes, ", ")}}
		}
		result, err = send(ctx, change, uploadURI, upload)
		return err
	})
	return result, err
}

// send takes turns, since the appliance accepts one upload at a time.
func send(ctx context.Context, change *bundleChange, uri string, upload *client.Upload) (client.Result, error) {
	unlock, err := change.Client.Lock(ctx, uploadURI)
	if err != nil {
		return client.Result{}, err
	}
	defer unlock()
	return change.Submit(ctx, client.Request{Method: http.MethodPost, URI: uri, Upload: upload})
}
