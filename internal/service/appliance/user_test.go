package appliance_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"terraform-provider-oneview/internal/acctest"
	"terraform-provider-oneview/internal/simulator"
)

const (
	userType = "oneview_user"
	ada      = "user_name = \"ada\"\n"
	reads    = "permissions = [{ role_name = \"read only\", scope_uri = null }]\n"
)

// as runs work through a provider that logs in as ada.
func as(env *acctest.Env, password string, work func() acctest.Diagnostics) acctest.Diagnostics {
	defer func(own string) { env.Arguments = own }(env.Arguments)
	env.Arguments = strings.NewReplacer(`"`+simulator.Username+`"`, `"ada"`, `"`+simulator.Password+`"`, `"`+password+`"`).Replace(env.Arguments)
	return work()
}

func TestUserHasExactlyTheListedRoles(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	scope, it := env.Scope("team"), env.Resource(userType)
	const login = ada + "password = \"first-password\"\n"
	create := func(more string) func() acctest.Diagnostics {
		return func() acctest.Diagnostics { return env.Resource("oneview_fc_network").Apply("name = \"san\"\n" + more) }
	}
	it.Converge(login + `permissions = [{ role_name = "Infrastructure administrator", scope_uri = null }]`)
	it.Converge(login + fmt.Sprintf(`permissions = [{ role_name = "network administrator ", scope_uri = %q }]`, scope+"/"))
	env.Expect(env.Get(it.URI()), want{"permissions.#": "1", "permissions.0.roleName": "Network administrator", "permissions.0.scopeUri": scope})
	env.Expect(env.LastBody(http.MethodPut, simulator.UsersPath), want{"password": "absent"})
	env.ExpectError(as(env, "first-password", create("")), "INSUFFICIENT_PRIVILEGES")
	env.ExpectSuccess(as(env, "first-password", create(fmt.Sprintf("initial_scope_uris = [%q]", scope))))

	env.ExpectError(it.Plan(login+`permissions = [{ role_name = "Read only", scope_uri = "" }]`).Diagnostics, "scope_uri", "at least 1")
	env.ExpectError(env.Resource(userType).Plan("user_name = \"bob\"\n"+reads).Diagnostics, "create needs password")
	env.ExpectError(env.Resource(userType).Apply(strings.Replace(login, "ada", "ADA", 1)+reads), "has it already")
}

func TestUserPasswordIsWriteOnly(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	it := env.Resource(userType)
	it.Converge(ada + reads + writeOnly("password", "first-password", 1))
	it.Converge(ada + reads + `full_name = "Ada"` + writeOnly("password", "unsent-password", 1))
	env.ExpectSuccess(as(env, "first-password", it.Refresh))
	it.Converge(ada + reads + writeOnly("password", "second-password", 2))
	env.ExpectSuccess(as(env, "second-password", it.Refresh))
}

func TestOwnLoginCannotBeLockedOut(t *testing.T) {
	t.Parallel()
	env := acctest.New(t)
	own := fmt.Sprintf("user_name = %q\n", simulator.Username)
	const administers = "permissions = [{ role_name = \"Infrastructure administrator\", scope_uri = null }]\n"
	it, writes := env.Resource(userType), env.Writes()
	env.ExpectSuccess(it.Import(simulator.Username))
	for config, doing := range map[string]string{
		own + administers + "enabled = false":                       "disabling it",
		own + administers + `password = "another-password"`:         "changing its password",
		own + administers + writeOnly("password", "another-one", 1): "changing its password",
		own + reads: "changing its permissions",
		ada + administers + `password = "another-password"`: "deleting it",
	} {
		env.ExpectError(it.Plan(config).Diagnostics, "logs in as this user", doing)
	}
	env.ExpectError(it.PlanDestroy().Diagnostics, "deleting it", "terraform state rm")
	acctest.ExpectWrites(t, writes())
	it.Converge(own + administers + fmt.Sprintf("password = %q\nfull_name = \"Us\"", simulator.Password))
	env.Expect(env.LastBody(http.MethodPut, simulator.UsersPath), want{"password": "absent", "fullName": "Us"})
}
