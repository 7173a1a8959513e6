package hardware

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
	"terraform-provider-oneview/internal/lifecycle"
	"terraform-provider-oneview/internal/mapper"
)

// loginKey marks a document whose update has new credentials to pass on. It is never sent.
const loginKey = "newLogin"

// complete refuses what cannot change, and notes new credentials.
func (d device[M]) complete(ctx context.Context, change *lifecycle.Change[M]) error {
	planned, prior := accessOf(change.Plan), accessOf(change.Prior)
	switch {
	case change.Creating() && len(planned.hosts) > 0:
		return d.checkLogin(change, "adding it")
	case change.Creating(), change.Prior == nil && len(planned.hosts) > 0:
		return nil
	}
	for _, argument := range slices.Sorted(maps.Keys(d.fixed)) {
		if was, is := change.Before.String(d.fixed[argument]), change.Doc.String(d.fixed[argument]); was != "" && is != "" && was != is {
			return d.errFixed(argument, was)
		}
	}
	moved := planned.host != "" && planned.host != prior.host
	if moved {
		others, err := d.at(ctx, change.Client, planned.host)
		if err != nil {
			return err
		}
		if i := slices.IndexFunc(others, func(doc jsondoc.Object) bool { return doc.String("uri") != change.URI }); i >= 0 {
			return d.errAnother(d.hostArgument, planned.host, others[i])
		}
	}
	if moved && prior.host != "" {
		change.Doc[loginKey] = true
		return d.checkLogin(change, "a new "+d.hostArgument)
	}
	// Credentials that state never had, as after an import, are only recorded.
	if prior.user != "" && len(planned.hosts) > 0 && loginOf(change).isComplete() && (planned.user != prior.user || change.Outcome.SecretChanged) {
		change.Doc[loginKey] = true
	}
	return nil
}

func (d device[M]) errFixed(argument, value string) error {
	return &lifecycle.ArgumentError{Argument: argument, Err: fmt.Errorf("%s is %q on the appliance, and this resource cannot change it once the %s is there. "+
		"Set it to that, or leave it out.\n\nTo remove the hardware and add it again, which needs it to have no server profile, run \"terraform taint\" on this resource",
		argument, value, d.kind.Noun)}
}

func (d device[M]) errAnother(argument, value string, other jsondoc.Object) error {
	return &lifecycle.ArgumentError{Argument: argument, Err: fmt.Errorf("%s = %q belongs to another %s, %q. A resource stays with its hardware: give the other a resource of its own",
		argument, value, d.kind.Noun, other.String("name"))}
}

// checkName refuses a new name that would lead to other hardware.
func (d device[M]) checkName(ctx context.Context, change *lifecycle.Change[M]) error {
	name := accessOf(change.Declared).name
	if change.Prior == nil || name == "" || name == accessOf(change.Prior).name {
		return nil
	}
	other, err := change.Client.Find(ctx, d.kind, name)
	if _, unmatched := errors.AsType[*client.LookupError](err); unmatched {
		return nil
	}
	if err == nil && other.String("uri") != change.URI {
		return d.errAnother("name", name, other)
	}
	return err
}

// review says what the arguments about access will, and will not, do.
func (d device[M]) review(change *lifecycle.Change[M]) error {
	declared, prior := accessOf(change.Declared), accessOf(change.Prior)
	if change.Prior == nil && (len(declared.hosts) > 0 || declared.undecided) {
		return nil
	}
	if change.Prior == nil && !change.Undecided("name") && declared.name == "" {
		return d.errNothingNamed()
	}
	if declared.host != "" && prior.host != "" && declared.host != prior.host {
		change.Warn("its address changes", fmt.Sprintf("%s is taken for the new address of the same %s, which stays on the appliance. "+
			"To remove it and add another, use -replace.", declared.host, d.kind.Noun))
	}
	var unused []string
	for name, value := range declared.addOnly {
		if mapper.Known(value) && (change.Prior == nil || mapper.Known(prior.addOnly[name]) && !value.Equal(prior.addOnly[name])) {
			unused = append(unused, name)
		}
	}
	if declared.user != "" && declared.user != prior.user && len(accessOf(change.Plan).hosts) == 0 && !declared.undecided {
		unused = append(unused, d.userArgument, "password")
	}
	if len(unused) > 0 {
		change.Warn("some arguments have no effect", lifecycle.Bullets(slices.Sorted(slices.Values(unused)))+
			"\n\nThese say how to add hardware, and this plan adds none. They are recorded, and not sent.")
	}
	return nil
}
