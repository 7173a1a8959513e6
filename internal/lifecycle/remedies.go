package lifecycle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/jsondoc"
)

const (
	// maxConflicts bounds how often a write starts again after losing to another.
	maxConflicts = 5
	// maxRebuilds bounds the preparatory writes of one update.
	maxRebuilds = 100
)

// errNeedsTurn is the gate's word that the write interrupts a server, and must wait for a turn.
var errNeedsTurn = errors.New("it needs a turn to stop its server")

// finalError is one after which the engine must not try again, whatever its kind.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

// Final keeps the engine's own remedies from an error, such as that of a request for another object.
func Final(err error) error {
	if err == nil {
		return nil
	}
	return finalError{err}
}

// remedy returns nil if one has made it worth starting again. Retries counts that for each.
func (op *operation) remedy(ctx context.Context, err error, retries map[int]int) error {
	for i, remedy := range slices.Concat(op.Remedies, op.ownRemedies()) {
		_, final := errors.AsType[finalError](err)
		if final && i >= len(op.Remedies) {
			break
		}
		if remedy.For != nil && !errors.Is(err, remedy.For) {
			continue
		}
		if err = remedy.Try(ctx, op.Input, Failure{err, op.request, retries[i]}); err == nil {
			retries[i]++
			break
		}
	}
	return err
}

// ownRemedies are those that every resource has.
func (op *operation) ownRemedies() []Remedy[Model] {
	return []Remedy[Model]{
		{ErrBuildAgain, func(_ context.Context, _ Input[Model], failure Failure) error {
			if failure.Retries == maxRebuilds {
				return failure.Err
			}
			return nil
		}},
		{errNeedsTurn, func(ctx context.Context, in Input[Model], _ Failure) error { return in.Turn.Take(ctx, 1) }},
		{client.ErrNeedsSecret, op.sendSecrets},
		{client.ErrStale, func(_ context.Context, _ Input[Model], failure Failure) error {
			return giveUpAfterConflicts(failure)
		}},
		{client.ErrBusy, awaitOtherTask},
		{client.ErrUncertain, awaitOtherTask},
	}
}

func giveUpAfterConflicts(failure Failure) error {
	if failure.Retries+1 < maxConflicts {
		return nil
	}
	return fmt.Errorf("%w\n\nThis was tried %d times, each from a fresh read. Apply again later", failure.Err, maxConflicts)
}

func awaitOtherTask(ctx context.Context, in Input[Model], failure Failure) error {
	waited, err := in.Client.AwaitIdle(ctx, in.URI)
	switch {
	case err != nil:
		return finalError{errors.Join(failure.Err, err)}
	case errors.Is(failure.Err, client.ErrBusy) && !waited && failure.Retries > 0:
		return failure.Err
	}
	return giveUpAfterConflicts(failure)
}

// sendSecrets repeats a write that was refused for want of a write-only secret
// whose version has not changed. Some releases want each one with every update.
func (op *operation) sendSecrets(_ context.Context, _ Input[Model], failure Failure) error {
	if op.secrets == nil || !op.secrets.Withheld() || errors.Is(failure.Err, client.ErrUncertain) {
		return failure.Err
	}
	op.revealSecrets(true)
	op.Warn("its write-only secrets were sent again",
		"OneView refused the update without them, so it got the values that the configuration has now.")
	return nil
}

// revealSecrets puts the real values of write-only secrets in the models: of those
// whose version is new, or of all.
func (op *operation) revealSecrets(all bool) {
	if op.secrets == nil {
		return
	}
	op.Secrets, _ = op.secrets.Reveal(true)
	op.Plan, op.Prior = op.secrets.Reveal(all)
	op.declared = op.mapper.Declared(op.Plan, op.config)
	op.Declared = op.declared
}

// recoverLostWrite looks at what a write did whose reply never came.
func (op *operation) recoverLostWrite(ctx context.Context) error {
	before, now := op.lost, op.Before
	if before == nil {
		return nil
	}
	op.lost = nil
	if eTag := now.String("eTag"); eTag != "" && eTag == before.String("eTag") {
		op.inDoubt = op.inDoubt && op.uncertain
		return nil
	}
	op.uncertain = true
	if now.String("taskUri") == before.String("taskUri") {
		return nil
	}
	return op.lastTaskError(ctx, now)
}

// lastTaskError tells how a write ended, where the object records its last task.
func (op *operation) lastTaskError(ctx context.Context, doc jsondoc.Object) error {
	if doc.String("taskUri") == "" {
		return nil
	}
	return op.Client.TaskFailure(ctx, doc.String("taskUri"))
}
