package rehearsal

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const defaultWorkspace = "default"

// pullState is the only use of the real back end. It takes no lock.
func pullState(ctx context.Context, cli *terraform) (workspace string, state []byte, err error) {
	shown, err := cli.ask(ctx, "workspace show")
	if err != nil {
		return "", nil, err
	}
	// A warning about the CLI's configuration may come first.
	shown = bytes.TrimSpace(shown)
	workspace = string(shown[bytes.LastIndexByte(shown, '\n')+1:])
	if workspace != defaultWorkspace {
		if err := checkExists(ctx, cli, workspace); err != nil {
			return "", nil, err
		}
	}
	state, err = cli.ask(ctx, "state pull")
	return workspace, jsonIn(state), err
}

// checkExists is needed because most back ends create a workspace when it is read.
func checkExists(ctx context.Context, cli *terraform, workspace string) error {
	listed, err := cli.ask(ctx, "workspace list")
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(listed)) {
		if strings.Trim(line, "* \r\n") == workspace && filepath.IsLocal(workspace) {
			return nil
		}
	}
	return fmt.Errorf(`the workspace %q does not exist. Make it with "terraform workspace new"`, workspace)
}

// stateBlocks, in a terraform block, say where and how the state is kept.
var stateBlocks = []string{"backend", "cloud", "state_store", "encryption"}

// removeBackend keeps the numbers of all other lines. Should it ever miss a
// back end, Terraform refuses to plan, since that one was not initialised.
func removeBackend(path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if isJSON(path) {
		return os.WriteFile(path, withoutJSONBackend(source), 0o600)
	}
	body, err := parseFile(path)
	if err != nil {
		return err
	}
	native, _ := body.(*hclsyntax.Body)
	for _, settings := range native.Blocks {
		for _, block := range settings.Body.Blocks {
			if settings.Type == "terraform" && slices.Contains(stateBlocks, block.Type) {
				blank(block.Range().SliceBytes(source))
			}
		}
	}
	return os.WriteFile(path, source, 0o600)
}

// withoutJSONBackend turns the keys into "//", which in Terraform's JSON is a comment.
func withoutJSONBackend(source []byte) []byte {
	var schema hcl.BodySchema
	for _, name := range stateBlocks {
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name})
	}
	body, _ := parse(source, ".json") // It has been parsed before.
	for _, settings := range blocks(body, "terraform") {
		content, _, _ := settings.Body.PartialContent(&schema)
		for _, attribute := range content.Attributes {
			key := attribute.NameRange.SliceBytes(source)
			blank(key)
			copy(key, `"//"`)
		}
	}
	return source
}

func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}
