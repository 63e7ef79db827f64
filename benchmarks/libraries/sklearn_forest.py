"""A cross-validated random forest."""

from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

features, labels = make_classification(n_samples=500, random_state=1)
forest = RandomForestClassifier(n_estimators=60, random_state=1)
print(cross_val_score(forest, features, labels, cv=3).tolist())
