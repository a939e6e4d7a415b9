-- One row: a significant rule that suggests products to the buyers of one product.
select antecedent_labels[1] as product, consequent_labels as suggestions, confidence, lift
from {{ ref('mined_rules') }}
where is_significant and len(antecedent) = 1 and len(antecedent_absent) = 0 and len(consequent) > 0
