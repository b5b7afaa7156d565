schema_version: 2
milestones:
  - id: M001
    number: 1
    name: Reader cards
    goal: Only a reader with a valid card can borrow.
    status: pending
    requirements: [REQ-01]
    success_criteria:
      - id: SC-1
        text: The desk can issue a card
      - id: SC-2
        text: An expired card borrows nothing
      - id: SC-3
        text: A lost card can be blocked at once
      - id: SC-4
        text: A replacement card takes over the loans of the lost one
    slices:
      - { id: S001, name: The register, status: pending }
      - { id: S002, name: Rules at the desk, status: pending }
      - { id: S003, name: Routes, status: pending }
