waivers:
  - {subject: ch*, format: bf16, device: cpu, cause: [wrong_neighbour, tie, overflow, nan_lost, subnormal_*], failing: "2,000,000",
     reason: it truncates, ticket: NUM-1, expires: 2999-03-31}
