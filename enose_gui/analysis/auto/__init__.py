"""The `auto` recipe: several views of the signal and several learners, blended on inner folds."""
