"""From a recipe and labelled data to the lessons that models.training learns from."""
