package acctest

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	testinginterface "github.com/mitchellh/go-testing-interface"

	"terraform-provider-oneview/internal/provider"
)

// narrowed offers only the types that a text names. Sending Terraform the
// schemas of all the others is most of the time that a small command takes.
type narrowed struct {
	provider.Server
	text string
}

func (n narrowed) GetProviderSchema(
	context.Context, *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	named, schemas := typeName.FindAllString(n.text, -1), *Schemas()
	schemas.ResourceSchemas = only(schemas.ResourceSchemas, named)
	schemas.DataSourceSchemas = only(schemas.DataSourceSchemas, named)
	schemas.ListResourceSchemas = only(schemas.ListResourceSchemas, named)
	schemas.ActionSchemas = only(schemas.ActionSchemas, named)
	return &schemas, nil
}

var typeName = regexp.MustCompile(`\boneview_\w+`)

func only[S any](schemas map[string]S, names []string) map[string]S {
	schemas = maps.Clone(schemas)
	maps.DeleteFunc(schemas, func(name string, _ S) bool { return !slices.Contains(names, name) })
	return schemas
}

// output runs a command. It is served by a provider in this process, unless it
// needs one with its own environment, installation or second configuration.
func (c *CLI) output(args ...string) ([]byte, error) {
	c.env.t.Helper()
	concernsProvider := func(variable string) bool { return !strings.HasPrefix(variable, "TF_VAR_") }
	if c.installed || slices.ContainsFunc(c.Environment, concernsProvider) {
		return c.Command(args...).CombinedOutput()
	}
	text := c.sources()
	if aliased.MatchString(text) {
		return c.Command(args...).CombinedOutput()
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	p := &provider.Provider{Version: "test", Patience: patience, StallLimit: stallLimit}
	attach, ended := make(chan *plugin.ReattachConfig, 1), make(chan error, 1)
	go func() {
		ended <- tf6server.Serve(providerSource, func() tfprotov6.ProviderServer {
			return narrowed{consenting{p.Server(), c.env}, text}
		},
			tf6server.WithDebug(ctx, attach, nil), tf6server.WithGoPluginLogger(hclog.NewNullLogger()),
			tf6server.WithLoggingSink(&testinginterface.RuntimeT{}), tf6server.WithoutLogStderrOverride())
	}()
	select {
	case err := <-ended:
		return nil, err
	case at := <-attach:
		// A failure shows as a session left open.
		defer func() { _ = p.Close(context.Background()) }()
		command := c.command(TerraformPath(), args...)
		command.Env = append(command.Env, "TF_REATTACH_PROVIDERS="+reattachment(at))
		// Most commands end before they would collect garbage.
		command.Env = append(command.Env, "GOGC=off", "GOMEMLIMIT=512MiB", "GOMAXPROCS=1")
		return command.CombinedOutput()
	}
}

var aliased = regexp.MustCompile(`\balias\s*=`)

// sources returns the folder's configuration and state.
func (c *CLI) sources() string {
	var text strings.Builder
	folder := os.DirFS(c.Directory)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(entry.Name(), ".tf") {
			var content []byte
			content, err = fs.ReadFile(folder, name)
			text.Write(content)
		}
		return err
	})
	if err != nil {
		c.env.t.Fatalf("%v", err)
	}
	return text.String()
}

func reattachment(at *plugin.ReattachConfig) string {
	type address struct{ Network, String string }
	type config struct {
		Protocol             plugin.Protocol
		ProtocolVersion, Pid int
		Test                 bool
		Addr                 address
	}
	return string(must(json.Marshal(map[string]config{
		providerSource: {at.Protocol, at.ProtocolVersion, at.Pid, true, address{at.Addr.Network(), at.Addr.String()}},
	})))
}
