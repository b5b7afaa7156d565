# Hooks for https://pre-commit.com. They run the specwalk that is on the PATH, and write nothing.
# The result stage has none: while a plan is under way, most of its tasks are missing.
- id: specwalk-intent
  name: specwalk (intents)
  description: Stops a commit that touches a topic whose intent has an open CRITICAL finding.
  entry: specwalk check intent --files
  language: system
  files: (?i)\.(md|markdown|json|ya?ml)$
  require_serial: true
- id: specwalk-spec
  name: specwalk (specs)
  description: Stops a commit that touches a topic whose spec has an open CRITICAL finding.
  entry: specwalk check spec --files
  language: system
  files: (?i)\.(md|markdown|json|ya?ml)$
  require_serial: true
- id: specwalk-plan
  name: specwalk (plans)
  description: Stops a commit that touches a topic whose plan has an open CRITICAL finding.
  entry: specwalk check plan --files
  language: system
  files: (?i)\.(md|markdown|json|ya?ml)$
  require_serial: true
