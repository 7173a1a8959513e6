package appliance

import (
	"context"
	"fmt"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
)

// lockOut is a change that would cut a run off, were it made to the provider's own login.
type lockOut struct{ argument, doing string }

// loginName takes the name from the URI, which no gap in a reply can take from state.
func loginName(change *userChange) string {
	return client.LastPart(jsondoc.Object{"uri": change.URI})
}

func lockOutBy(change *userChange) *lockOut {
	switch {
	case change.Doc["enabled"] == false && change.Before["enabled"] != false:
		return &lockOut{"enabled", "disabling it"}
	case change.Doc["replaceRoles"] == true:
		return &lockOut{"permissions", "changing its permissions"}
	case change.Doc.String("password") != "":
		return &lockOut{"password", "changing its password"}
	}
	return nil
}

func (l lockOut) refusal() error {
	return &lifecycle.ArgumentError{Argument: l.argument, Err: fmt.Errorf("the provider logs in as this user, so %s could lock this run and later ones out.\n\n"+
		"Make the change through a provider that logs in as another administrator. If the provider's login is a directory account of the same name, set ov_domain", l.doing)}
}

func (l lockOut) warnIfLoginUnknown(change *userChange) {
	if _, known := change.Client.LogsInAs(loginName(change)); !known {
		change.Warn("this may be the provider's own login", "The provider cannot tell whose session ov_session_token is. "+
			"If it is this user's, "+l.doing+" is refused by OneView, or locks the rest of the run out.")
	}
}

func keepOwnLogin(_ context.Context, change *userChange) error {
	cause := lockOut{"user_name", "deleting it"}
	if own, _ := change.Client.LogsInAs(loginName(change)); own {
		return fmt.Errorf("%w. To stop managing the user and keep it, run \"terraform state rm\"", cause.refusal())
	}
	if change.Planning() {
		cause.warnIfLoginUnknown(change)
	}
	return nil
}
