package firmware

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/stringvalidator"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-oneview/internal/attrs"
	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
	"terraform-provider-oneview/internal/oneview"
	"terraform-provider-oneview/internal/service/inuse"
)

const (
	uploadTimeout = 3 * time.Hour // A service pack is an image of about 10 GB.
	uploadURI     = "/rest/firmware-bundles"
	signatureURI  = uploadURI + "/addCompsig"
	// checksumNote carries the checksum from the upload to the read-back.
	checksumNote = "uploaded_sha256"
	// checksumChunk is how much is read between two looks at whether the run was interrupted.
	checksumChunk = 64 << 20
)

type bundleModel struct {
	lifecycle.Base
	summary
	Source         types.String `tfsdk:"source"          ov:"-"`
	SHA256         types.String `tfsdk:"sha256"          ov:"-,fixed"`
	SignatureFiles types.Set    `tfsdk:"signature_files" ov:"-"`
}

func (m *bundleModel) file() localFile {
	return localFile{"source", strings.TrimSpace(m.Source.ValueString())}
}

type bundleInput = lifecycle.Input[*bundleModel]

func bundle() lifecycle.Resource[*bundleModel] {
	checksum := attrs.Caseless("SHA-256 of the file, in hexadecimal, as HPE publishes it. If it is set, a file that has another is not uploaded, " +
		"and changing it replaces the bundle. Unset, it records what was uploaded.")
	checksum.Validators = append(checksum.Validators,
		stringvalidator.RegexMatches(regexp.MustCompile(`^\s*[[:xdigit:]]{64}\s*$`), "must be 64 hexadecimal digits"))
	return lifecycle.Resource[*bundleModel]{
		Name: "firmware_bundle", Kind: oneview.FirmwareBundles, Timeout: uploadTimeout,
		Identity: lifecycle.Identity[*bundleModel]{
			ID: client.LastPart, Address: func(m *bundleModel) string { return m.file().ids()[0] }, Existing: sameFile,
			Listed: func(doc jsondoc.Object) bool { return !isCustom(doc) },
		},
		Compare: compareFiles,
		Build:   lifecycle.Build[*bundleModel]{Complete: checkFile, Review: reviewFiles},
		Harm:    inuse.Harm[*bundleModel](installedBy),
		Store: lifecycle.Store[*bundleModel]{
			Create: uploadBundle, Update: sendNothing[*bundleModel], Record: warnIfUnsigned,
			// The appliance accepts one upload at a time.
			Lock: func(lifecycle.Input[*bundleModel]) []string { return []string{uploadURI} },
		},
		Orders: signatureOrders, Read: readBundle,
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

func sameFile(ctx context.Context, in bundleInput) ([]jsondoc.Object, error) {
	members, err := in.Client.Members(ctx, oneview.FirmwareBundles)
	return slices.DeleteFunc(members, func(doc jsondoc.Object) bool { return !in.Plan.file().became(doc) }), err
}

func compareFiles(config, prior *bundleModel) (*bundleModel, []string) {
	if config.Source.IsNull() || prior.Source.IsNull() || config.file().name() == prior.file().name() {
		return config, nil
	}
	return config, []string{"source"}
}

func readBundle(_ context.Context, in lifecycle.Reading[*bundleModel], live *bundleModel) (*bundleModel, error) {
	live.SHA256, live.SignatureFiles = in.Known.SHA256, types.SetNull(types.StringType)
	if live.SHA256.IsUnknown() {
		live.SHA256 = mapper.StringOrNull(strings.Join(in.Notes[checksumNote], ""))
	}
	if listed := in.Known.SignatureFiles; mapper.Known(listed) {
		lacking := func(path string) bool { return lacksSignature(in.Doc, signatureAt(path)) }
		live.SignatureFiles = mapper.StringSet(slices.DeleteFunc(mapper.Strings(listed), lacking))
	}
	return live, nil
}

// checkFile finds a missing or damaged file in the plan too, before a replacement has deleted the old bundle.
func checkFile(ctx context.Context, in bundleInput, req lifecycle.Request) (lifecycle.Request, error) {
	if !in.Creating() || in.Undecided("source") {
		return req, nil
	}
	return req, in.Plan.file().use(func(upload *client.Upload) error {
		if in.Planning && !mapper.Known(in.Declared.SHA256) {
			return nil
		}
		sum, err := verify(ctx, upload, in.Declared.SHA256.ValueString())
		req.Notes[checksumNote] = []string{sum}
		return err
	})
}

func reviewFiles(_ context.Context, in bundleInput, _ lifecycle.Request, _ *diag.Diagnostics) (err error) {
	file, imported := in.Plan.file(), !in.Creating() && in.Prior.Source.IsNull()
	if imported && file.path != "" && !file.became(jsondoc.Object{"uri": in.URI}) {
		in.Warn("source seems to be another file", fmt.Sprintf(
			"The bundle is %s, which does not fit the name %q. The path is recorded, and nothing is uploaded.", in.URI, file.name()))
	}
	for _, signature := range missingSignatures(in) {
		err = errors.Join(err, signature.use(func(*client.Upload) error { return nil }))
	}
	return err
}

func uploadBundle(ctx context.Context, in bundleInput, req lifecycle.Request) (result client.Result, err error) {
	err = in.Plan.file().use(func(upload *client.Upload) error {
		if scopes := req.Doc.Strings("initialScopeUris"); len(scopes) > 0 {
			upload.Header = http.Header{"Initialscopeuris": {strings.Join(scopes, ", ")}}
		}
		result, err = in.Submit(ctx, client.Request{Method: http.MethodPost, URI: uploadURI, Upload: upload})
		return err
	})
	return result, err
}

func signatureAt(path string) localFile { return localFile{"signature_files", strings.TrimSpace(path)} }

// lacksSignature trusts a hotfix that is complete, since the appliance may rename its signatures.
func lacksSignature(doc jsondoc.Object, signature localFile) bool {
	held := doc.String("signatureFileName")
	return held == "" || (!strings.Contains(held, signature.name()) && doc.String("resourceState") != "Created")
}

func missingSignatures(in bundleInput) (missing []localFile) {
	for _, path := range mapper.Strings(in.Declared.SignatureFiles) {
		if signature := signatureAt(path); lacksSignature(in.Before, signature) {
			missing = append(missing, signature)
		}
	}
	return missing
}

// signatureOrders follow the upload, since the appliance takes a signature only for a hotfix that it has.
func signatureOrders(_ context.Context, in bundleInput, _ lifecycle.Request) (orders []lifecycle.Order, _ error) {
	for _, signature := range missingSignatures(in) {
		send := func(ctx context.Context, _ string) (lifecycle.Notes, error) {
			err := signature.use(func(upload *client.Upload) error {
				return in.Write(ctx, client.Request{Method: http.MethodPost, URI: signatureURI, Upload: upload})
			})
			if err != nil {
				return nil, lifecycle.Final(fmt.Errorf("its signature %s could not be added: %w", signature.name(), err))
			}
			return nil, nil
		}
		orders = append(orders, lifecycle.Order{Name: signature.path, Send: send})
	}
	return orders, nil
}

func warnIfUnsigned(_ context.Context, in bundleInput, doc jsondoc.Object) (lifecycle.Notes, error) {
	if doc.String("resourceState") == "AddFailed" {
		in.Warn("it cannot be used yet",
			"OneView reports it as AddFailed. A hotfix is so until it has all of its .compsig files: list them in signature_files.")
	}
	return in.Notes, nil
}

var dotBeforeDigit = regexp.MustCompile(`\.(\d)`)

// localFile is a file that an argument names.
type localFile struct{ argument, path string }

// name takes either separator, since state may come from a run on another system.
func (f localFile) name() string { return f.path[strings.LastIndexAny(f.path, `/\`)+1:] }

// ids returns what the appliance may call the file's bundle. HPE's PowerShell
// library expects the first, and its Python SDK the second.
func (f localFile) ids() []string {
	short, _, _ := strings.Cut(dotBeforeDigit.ReplaceAllString(f.name(), "_$1"), ".")
	return []string{strings.ReplaceAll(strings.TrimSuffix(f.name(), filepath.Ext(f.name())), ".", "_"), short}
}

// became reports whether a bundle was made from a file of this name.
func (f localFile) became(bundle jsondoc.Object) bool {
	return bundle.String("uri") != "" && slices.Contains(f.ids(), client.LastPart(bundle))
}

// use opens the file for as long as work takes.
func (f localFile) use(work func(*client.Upload) error) error {
	info, err := os.Stat(f.path)
	switch {
	case f.path == "":
		return f.blame(errors.New("it must be set to upload the bundle"))
	case strings.Contains(f.path, "://"): // It is not quoted: a URL may hold a password.
		return f.blame(errors.New("it must be the path of a local file. For bundles on a web server, use oneview_repository"))
	case err != nil:
		return f.blame(err)
	case !info.Mode().IsRegular() || info.Size() == 0:
		return f.blame(fmt.Errorf("%q is empty, or is not a file", f.path))
	}
	file, err := os.Open(f.path)
	if err != nil {
		return f.blame(err)
	}
	defer func() { _ = file.Close() }()
	return work(&client.Upload{Name: f.name(), Content: file, Size: info.Size()})
}

func (f localFile) blame(err error) error {
	return &lifecycle.ArgumentError{Argument: f.argument, Err: fmt.Errorf("cannot use %s: %w", f.argument, err)}
}

// verify returns the file's SHA-256, which must be the wanted one if there is any.
func verify(ctx context.Context, upload *client.Upload, wanted string) (string, error) {
	digest := sha256.New()
	for offset := int64(0); offset < upload.Size; offset += checksumChunk {
		_, err := io.Copy(digest, io.NewSectionReader(upload.Content, offset, checksumChunk))
		if err := errors.Join(err, ctx.Err()); err != nil {
			return "", fmt.Errorf("reading %s: %w", upload.Name, err)
		}
	}
	sum := hex.EncodeToString(digest.Sum(nil))
	wanted = strings.TrimSpace(wanted)
	if wanted != "" && !strings.EqualFold(wanted, sum) {
		return "", &lifecycle.ArgumentError{Argument: "sha256", Err: fmt.Errorf(
			"the SHA-256 of %s is %s, and sha256 is %s. Nothing was uploaded. Download the file again, or correct sha256", upload.Name, sum, wanted)}
	}
	return sum, nil
}
