"""ConditionalQA (Sun, Cohen and Salakhutdinov 2022): its files, its conventions and its official scores."""
