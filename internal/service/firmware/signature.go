package firmware

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

const signatureURI = uploadURI + "/addCompsig"

func signatureAt(path string) localFile { return fileAt("signature_files", path) }

// lacksSignature trusts a hotfix that is complete, since the appliance may rename its signatures.
func lacksSignature(doc jsondoc.Object, signature localFile) bool {
	held := doc.String("signatureFileName")
	return held == "" || !strings.Contains(held, signature.name()) && doc.String("resourceState") != "Created"
}

func missingSignatures(change *bundleChange, doc jsondoc.Object) (missing []localFile) {
	for _, path := range mapper.Strings(change.Declared.SignatureFiles) {
		if signature := signatureAt(path); lacksSignature(doc, signature) {
			missing = append(missing, signature)
		}
	}
	return missing
}

// addSignatures follows the write, since the appliance takes a signature only for a hotfix that it has.
func addSignatures(ctx context.Context, change *bundleChange, write lifecycle.Step) error {
	if err := write(ctx); err != nil {
		return err
	}
	for _, signature := range missingSignatures(change, change.Before) {
		err := signature.use(func(upload *client.Upload) error {
			_, err := send(ctx, change, signatureURI, upload)
			return err
		})
		if err != nil {
			return fmt.Errorf("its signature %s could not be added: %w", signature.name(), err)
		}
	}
	// If this read fails, so does the read-back, which reports it.
	if doc, _ := change.Client.Get(ctx, change.URI); doc.String("resourceState") == "AddFailed" {
		change.Warn("it cannot be used yet", "OneView reports it as AddFailed. A hotfix is so until it has all of its .compsig files: list them in signature_files.")
	}
	return nil
}
