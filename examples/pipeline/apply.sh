#!/usr/bin/env bash
# Applies the plan that review.sh saved. A harmful one needs HARM_APPROVED=true.
set -euo pipefail

verdict=$(cat review/verdict)
if [[ $verdict != harmless && ${HARM_APPROVED:-} != true ]]; then
	echo "This plan does harm. Read review/summary.md, and set HARM_APPROVED=true." >&2
	exit 1
fi
"${TERRAFORM:-terraform}" apply -input=false review/tfplan
