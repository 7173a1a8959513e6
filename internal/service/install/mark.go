package install

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/oneview"
)

// State may be lost, so an install is recorded on the appliance, as a label on the server's
// profile or, if it has none, on the server. Later releases must find these labels, so
// their form never changes.
const (
	markPrefix = "InstalledByTerraform"
	// startedMark stands from just before the installer boots until the host answers.
	startedMark = markPrefix + "Started"
)

// finishedMark tells an install from one with other triggers.
func finishedMark(m *installModel) string {
	triggers := map[string]string{}
	for key, value := range m.Triggers.Elements() {
		triggers[key] = value.String()
	}
	return fmt.Sprintf("%s%.6x", markPrefix, sha256.Sum256(fmt.Appendf(nil, "%q", triggers)))
}

func isMark(label string) bool {
	return strings.HasPrefix(strings.ToLower(label), strings.ToLower(markPrefix))
}

// marksOf also looks at a server that has got its profile since.
func marksOf(ctx context.Context, c *client.Client, server oneview.Server) (marks []string, _ error) {
	for _, uri := range slices.Compact([]string{cmp.Or(server.ProfileURI, server.URI), server.URI}) {
		labels, err := oneview.Labels(ctx, c, uri)
		if err != nil {
			return nil, fmt.Errorf("checking whether it has been installed: %w", client.Aside(err))
		}
		if marks = slices.DeleteFunc(labels, func(label string) bool { return !isMark(label) }); len(marks) > 0 {
			break
		}
	}
	return marks, nil
}

func setMarks(ctx context.Context, c *client.Client, server oneview.Server, marks ...string) error {
	return client.Aside(oneview.Relabel(ctx, c, cmp.Or(server.ProfileURI, server.URI), isMark, marks...))
}
