package rehearsal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"
	"github.com/zclconf/go-cty/cty"
)

// configuration is what the files of all modules say that a plan does not, or says too late.
// Override files only add to it, and the files of Terraform and of OpenTofu both count.
type configuration struct {
	// reads are the data sources and ephemeral resources that could do more than read.
	reads                []read
	provisioners         []provisioner
	hasEphemeralVariable bool
}

type read struct{ typeName, address string }

type provisioner struct {
	// module is a path of names without keys, such as "site.rack".
	module string
	// resource is a type and a name. It is empty in a removed block, which may speak for any module below.
	resource string
	// action is "create" or "delete".
	action string
}

var configurationName = regexp.MustCompile(`^[^.].*\.(tf|tofu)(\.json)?$`)

func isConfiguration(name string) bool { return configurationName.MatchString(name) }

func isJSON(path string) bool { return strings.HasSuffix(path, ".json") }

func readConfiguration(root folder) (*configuration, error) {
	modules, err := installedModules(root)
	if err != nil {
		return nil, fmt.Errorf(`cannot read the list of modules: %w. Run "terraform init"`, err)
	}
	config := &configuration{}
	for module, path := range modules {
		entries, err := os.ReadDir(path)
		// The list keeps modules that have left the configuration.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !isConfiguration(entry.Name()) {
				continue
			}
			body, err := parseFile(filepath.Join(path, entry.Name()))
			if err != nil {
				return nil, err
			}
			config.addReads(module, body)
			config.addProvisioners(module, body)
			config.addVariables(body)
		}
	}
	return config, nil
}

// installedModules returns the folder of each module that Terraform can load.
func installedModules(root folder) (map[string]string, error) {
	modules := map[string]string{}
	var manifest struct{ Modules []struct{ Key, Dir string } }
	content, err := os.ReadFile(filepath.Join(root.data, "modules", "modules.json"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(content) > 0 {
		if err := json.Unmarshal(content, &manifest); err != nil {
			return nil, err
		}
	}
	for _, module := range manifest.Modules {
		modules[module.Key] = module.Dir
		if !filepath.IsAbs(module.Dir) {
			modules[module.Key] = filepath.Join(root.path, module.Dir)
		}
	}
	modules[""] = root.path
	return modules, nil
}

func (c *configuration) addReads(module string, body hcl.Body) {
	found := slices.Concat(blocks(body, "data", "type", "name"), blocks(body, "ephemeral", "type", "name"))
	for _, check := range blocks(body, "check", "name") {
		found = append(found, blocks(check.Body, "data", "type", "name")...)
	}
	for _, block := range found {
		if isOurs(block.Labels[0]) || onlyReadsState(block) {
			continue
		}
		address := block.Type + "." + strings.Join(block.Labels, ".")
		if module != "" {
			address = "module." + strings.ReplaceAll(module, ".", ".module.") + "." + address
		}
		c.reads = append(c.reads, read{typeName: block.Labels[0], address: address})
	}
}

// onlyReadsState is false where a back end would create the state that it does not find.
func onlyReadsState(block *hcl.Block) bool {
	if block.Labels[0] != "terraform_remote_state" || argument(block.Body, "workspace") != nil {
		return false
	}
	backend := argument(block.Body, "backend")
	if backend == nil {
		return false
	}
	name, _ := backend.Value(&hcl.EvalContext{})
	return slices.ContainsFunc([]string{"local", "http", "s3"}, func(safe string) bool {
		return name.RawEquals(cty.StringVal(safe))
	})
}

func (c *configuration) addProvisioners(module string, body hcl.Body) {
	for _, resource := range blocks(body, "resource", "type", "name") {
		for _, block := range blocks(resource.Body, "provisioner", "type") {
			address := strings.Join(resource.Labels, ".")
			c.provisioners = append(c.provisioners, provisioner{module, address, actionOf(block)})
		}
	}
	for _, removed := range blocks(body, "removed") {
		if len(blocks(removed.Body, "provisioner", "type")) > 0 {
			c.provisioners = append(c.provisioners, provisioner{module: module, action: "delete"})
		}
	}
}

func actionOf(provisioner *hcl.Block) string {
	when := argument(provisioner.Body, "when")
	if when == nil {
		return "create"
	}
	// Terraform still takes the keyword in quotes.
	quoted, _ := when.Value(nil)
	if hcl.ExprAsKeyword(when) == "create" || quoted.RawEquals(cty.StringVal("create")) {
		return "create"
	}
	return "delete"
}

func (c *configuration) addVariables(body hcl.Body) {
	for _, variable := range blocks(body, "variable", "name") {
		if argument(variable.Body, "ephemeral") != nil {
			c.hasEphemeralVariable = true
		}
	}
}

func parseFile(path string) (hcl.Body, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(source, filepath.Base(path))
}

func parse(source []byte, name string) (hcl.Body, error) {
	var file *hcl.File
	var diags hcl.Diagnostics
	if isJSON(name) {
		file, diags = hcljson.Parse(source, name)
	} else {
		file, diags = hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	}
	if diags.HasErrors() {
		return nil, diags
	}
	return file.Body, nil
}

// blocks leaves out a block of the wrong shape, which Terraform will refuse.
func blocks(body hcl.Body, name string, labels ...string) hcl.Blocks {
	schema := hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: name, LabelNames: labels}}}
	content, _, _ := body.PartialContent(&schema)
	return content.Blocks
}

func argument(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if content.Attributes[name] == nil {
		return nil
	}
	return content.Attributes[name].Expr
}
