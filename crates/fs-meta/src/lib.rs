//! Swarm and evolutionary optimisers over any objective, with exact budgets.
