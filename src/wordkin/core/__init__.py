"""What every stage needs: errors, named variants, token tables, storage and the executor."""
