<macros>
    <!-- Written by galaxy/remake.sh. -->
    <token name="@AGREEMENT_20_20_COLUMNS@">call,rule_og,rule_tsg,rule_both,rule_pg</token>
    <token name="@AGREEMENT_20_20_HELP@"><![CDATA[
- *call*: OG, TSG, PG, or undetermined when there is too little to tell
- *rule_og*: genes with this call that the rule makes oncogenes
- *rule_tsg*: tumour suppressors
- *rule_both*: both
- *rule_pg*: neither
]]></token>
    <token name="@ASSOCIATIONS_COLUMNS@">column,gene,gene_id,p_value,q_value,highest,carriers</token>
    <token name="@ASSOCIATIONS_HELP@"><![CDATA[
- *column*: of the sample sheet
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *p_value*: two-sided, among tumours of like burden
- *q_value*: its false discovery rate, by Benjamini and Hochberg
- *highest*: the group most above expectation; for a number, high or low values
- *carriers*: individuals with a driver mutation, of all, in each group
]]></token>
    <token name="@COMBINED_COLUMNS@">gene,gene_id,group,call,role_doubt,q_value,tumours,group_tumours</token>
    <token name="@COMBINED_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *group*: a value of --group-by, or ``(all)`` for the groups pooled
- *call*: OG, TSG, PG, or undetermined when there is too little to tell
- *role_doubt*: contested or unclear, as in genes.tsv
- *q_value*: in that group's analysis
- *tumours*: the group's tumours in which the protein is altered
- *group_tumours*: all its tumours
]]></token>
    <token name="@COMPARISON_CALLS_COLUMNS@">gene,gene_id,cohort,own_gene,call,state,absent,high_confidence,tumours,share,changes,truncations,expected,known_role,role_doubt</token>
    <token name="@COMPARISON_CALLS_HELP@"><![CDATA[
- *gene*: symbol; across species, the human orthologue's
- *gene_id*: its stable id
- *cohort*: the cohort's name
- *own_gene*: the gene's symbol in this cohort, if it is mutated there
- *call*: the cohort's own call; empty if the gene has no mutation there
- *state*: OG, TSG, suggestive, not called, engineered, not assayed or no orthologue
- *absent*: another cohort's driver is shown to be lacking here
- *high_confidence*: as in genes.tsv
- *tumours*: tumours in which the protein is altered
- *share*: their share of the cohort
- *changes*: missense and in-frame mutations
- *truncations*: nonsense, splice and frameshift mutations
- *expected*: changes and truncations expected without selection
- *known_role*: OG or TSG in the literature; it decides no call
- *role_doubt*: contested if that differs; else unclear for a role under 0.8
]]></token>
    <token name="@COMPARISON_COHORTS_COLUMNS@">cohort,species,method,tumours,oncogenes,suppressors,shared,private,unresolved,resembles</token>
    <token name="@COMPARISON_COHORTS_HELP@"><![CDATA[
- *cohort*: the cohort's name
- *species*: its species
- *method*: the method that made its calls
- *tumours*: tumours analysed
- *oncogenes*: genes called OG
- *suppressors*: genes called TSG
- *shared*: its drivers that another cohort calls too, in either role
- *private*: its drivers that every other cohort is shown to lack
- *unresolved*: its other drivers
- *resembles*: the human cancers that its drivers are like
]]></token>
    <token name="@COMPARISON_CONCORDANCE_COLUMNS@">cohort,truth,genes,drivers_left_out,concordant,accuracy,kappa,shared_drivers,ppv_og,ppv_tsg,npv,sensitivity_og,sensitivity_tsg,specificity</token>
    <token name="@COMPARISON_CONCORDANCE_HELP@"><![CDATA[
- *cohort*: the cohort's name
- *truth*: the cohort whose calls stand in for the truth
- *genes*: genes that both call OG, TSG or PG; the figures below are of these
- *drivers_left_out*: drivers of either that have no such call in the other
- *concordant*: genes with the same call
- *accuracy*: their share
- *kappa*: Cohen's kappa: 0 is chance, which passengers alone would give
- *shared_drivers*: genes that both call a driver, in either role
- *ppv_og*: share of the cohort's OGs that are OG in the truth
- *ppv_tsg*: the same for TSGs
- *npv*: the same for PGs
- *sensitivity_og*: share of the truth's OGs that are OG in the cohort
- *sensitivity_tsg*: the same for TSGs
- *specificity*: the same for PGs
]]></token>
    <token name="@COMPARISON_DIFFERENCES_COLUMNS@">gene,gene_id,cohort_a,cohort_b,pattern,state_a,state_b,share_a,share_b,p_share,q_share,excess_a,excess_b,p_strength,q_strength,p_kind,q_kind,hotspot_start,hotspot_end,hotspot_a,hotspot_b,p_hotspots,q_hotspots,role_doubt_a,role_doubt_b</token>
    <token name="@COMPARISON_DIFFERENCES_HELP@"><![CDATA[
- *gene*: symbol; across species, the human orthologue's
- *gene_id*: its stable id
- *cohort_a*: the first cohort
- *cohort_b*: the same in the second
- *pattern*: role change, shared, private or unresolved
- *state_a*: as in calls.tsv, in the first
- *state_b*: the same in the second
- *share_a*: share of tumours with the protein altered, in the first
- *share_b*: the same in the second
- *p_share*: two-sided test of whether the shares differ
- *q_share*: its false discovery rate over the table
- *excess_a*: altering mutations over those expected, in the first
- *excess_b*: the same in the second
- *p_strength*: two-sided test of whether selection differs in strength
- *q_strength*: its false discovery rate over the table
- *p_kind*: two-sided test of whether truncations are favoured over changes more in one cohort
- *q_kind*: its false discovery rate over the table
- *hotspot_start*: first residue of the hotspot that differs most
- *hotspot_end*: its last
- *hotspot_a*: missense and in-frame mutations there, in the first
- *hotspot_b*: the same in the second
- *p_hotspots*: two-sided test of whether the cohorts use the gene's hotspots differently
- *q_hotspots*: its false discovery rate over the table
- *role_doubt_a*: as in genes.tsv, in the first
- *role_doubt_b*: the same in the second
]]></token>
    <token name="@COMPARISON_DRIVERS_COLUMNS@">gene,gene_id,pattern,role,cohorts,confident_cohorts,absent_cohorts,og_in,tsg_in,absent_in,known_role,contested_in</token>
    <token name="@COMPARISON_DRIVERS_HELP@"><![CDATA[
- *gene*: symbol; across species, the human orthologue's
- *gene_id*: its stable id
- *pattern*: role change, shared, private or unresolved
- *role*: OG or TSG, as most cohorts call it; both if they are level
- *cohorts*: cohorts that call it a driver
- *confident_cohorts*: those that do so with high confidence
- *absent_cohorts*: cohorts that are shown to lack it
- *og_in*: the cohorts that call it OG, separated by semicolons
- *tsg_in*: those that call it TSG
- *absent_in*: those that are shown to lack it
- *known_role*: OG or TSG in the literature; it decides no call
- *contested_in*: the cohorts that call it in the other role
]]></token>
    <token name="@CONSERVATION_COLUMNS@">gene_id,gene,transcript,protein,rates</token>
    <token name="@CONSERVATION_HELP@"><![CDATA[
- *gene_id*: the gene's id, where the rates were placed on a reference
- *gene*: the gene's symbol
- *transcript*: the transcript, without its version
- *protein*: the residues, with X where one is not known
- *rates*: changes per billion years at each residue, separated by commas
]]></token>
    <token name="@DRIVER_MUTATIONS_COLUMNS@">sample,gene,protein_change,p_driver,human_change,atlas_tumours,domain,clonal,cohort_tumours,call,consequence,allele_fraction,gene_id,chrom,pos,ref,alt</token>
    <token name="@DRIVER_MUTATIONS_HELP@"><![CDATA[
- *sample*: the tumour's name
- *gene*: current symbol
- *protein_change*: as in ``p.Q61L``
- *p_driver*: probability that this mutation drives its tumour
- *human_change*: the same change in the human protein, if it can be placed
- *atlas_tumours*: the atlas's tumours with a mutation at that residue
- *domain*: the human protein's domain there
- *clonal*: it is in the tumour's major clone, if allele fractions tell
- *cohort_tumours*: this cohort's individuals with a mutation at that residue
- *call*: OG, TSG, PG, or undetermined when there is too little to tell
- *consequence*: synonymous, missense, nonsense, frameshift, inframe, splice, start_loss or stop_loss
- *allele_fraction*: share of the tumour's reads, if known
- *gene_id*: stable id: Ensembl, without a version
- *chrom*: chromosome, without ``chr``
- *pos*: first replaced base; for an insertion, the base after it
- *ref*: reference bases; ``-`` for none
- *alt*: the tumour's bases; ``-`` for none
]]></token>
    <token name="@FEATURES_COLUMNS@">gene,gene_id,input_gene,tumours,synonymous,missense,nonsense,frameshift,inframe,splice,log_omega,log_phi,log_omega_low,log_omega_high,log_phi_low,log_phi_high,protein_length,engineered,calls_before,calls_after,p_false,r_missense,r_truncating,r_peak,r_summit,c_summit,r_length,e_gene,e_summit,summit_start,summit_end,evidence_combined,evidence_strongest,evidence_burden,evidence_missense,evidence_nonsense,evidence_frameshift,evidence_inframe,evidence_truncating,evidence_scattered,evidence_truncating_share,evidence_residue,evidence_window,evidence_residue_share,evidence_window_share,clustering,truncating_sites,hotspot_count,hotspot_changes,hotspot_mutability,expected_altering,excess_altering,excess_missense,excess_truncating,excess_silent,loss_against_gain,even_excess,r_scattered,r_inframe,r_recurrent,r_tumours,z_quiet,z_clonal,z_severe,local_rate,cohort_tumours,cohort_density,cohort_shape,cohort_recurrence,cohort_standouts,expected_capped,altering,hotspot_residue,window_start,window_count,expected_missense,expected_truncating,expected_at_residue,expected_in_window,atlas_prior,atlas_odds,atlas_hotspot,atlas_role,atlas_gain,atlas_loss,atlas_reason,expected_inframe,dnds_missense,dnds_missense_low,dnds_missense_high,dnds_truncating,dnds_truncating_low,dnds_truncating_high,dnds_inframe,dnds_inframe_low,dnds_inframe_high,excess_mutations</token>
    <token name="@FEATURES_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *input_gene*: what the input file called the gene
- *tumours*: tumours in which the protein is altered
- *synonymous*: silent mutations
- *missense*: missense mutations
- *nonsense*: mutations to a stop codon
- *frameshift*: frameshifting insertions and deletions
- *inframe*: in-frame insertions and deletions
- *splice*: mutations of essential splice sites
- *log_omega*: selection on missense mutations: natural log, from -5 to 5
- *log_phi*: selection on nonsense and frameshift mutations, likewise
- *log_omega_low*: lower end of the 95% profile-likelihood interval
- *log_omega_high*: its upper end
- *log_phi_low*: lower end of the 95% profile-likelihood interval
- *log_phi_high*: its upper end
- *protein_length*: residues in the protein
- *engineered*: the gene carries an engineered allele, not counted here
- *calls_before*: its coding calls before the screen
- *calls_after*: those that count
- *p_false*: that its evidence is inherited variants or artefacts
- *r_missense*: missense share of the five kinds of mutation
- *r_truncating*: nonsense and frameshift share of them
- *r_peak*: share of missense with another within 15 residues
- *r_summit*: share of missense in the summit, the fullest 16 residues
- *c_summit*: missense in the summit; 0 if that is one
- *r_length*: mean place of the truncations, as a share of the protein
- *e_gene*: mean Fitch rate at the missense mutations, if known
- *e_summit*: the same in the summit
- *summit_start*: the summit's first mutated residue
- *summit_end*: its last
- *evidence_combined*: -log10 chance of the missense, truncations and top residue together
- *evidence_strongest*: the greatest of burden, truncating, residue and window
- *evidence_burden*: -log10 chance of so many protein-altering mutations
- *evidence_missense*: the same for missense
- *evidence_nonsense*: the same for nonsense and splice mutations
- *evidence_frameshift*: the same for frameshifts
- *evidence_inframe*: the same for in-frame indels
- *evidence_truncating*: the same for distinct truncating sites
- *evidence_scattered*: the same for those away from the gene's hotspot
- *evidence_truncating_share*: truncating sites, given the gene's missense too
- *evidence_residue*: -log10 chance of the most mutated residue
- *evidence_window*: the same for the fullest 16 residues, in-frame included
- *evidence_residue_share*: the top residue, given the gene's own total
- *evidence_window_share*: the fullest window, given the gene's own total
- *clustering*: log-likelihood ratio for mutations lying near each other
- *truncating_sites*: distinct sites of nonsense, splice and frameshift mutations
- *hotspot_count*: missense at the most mutated residue
- *hotspot_changes*: distinct substitutions there
- *hotspot_mutability*: log of how readily the cohort makes those replacements
- *expected_altering*: protein-altering mutations expected without selection
- *excess_altering*: log of those seen over those expected
- *excess_missense*: the same for missense
- *excess_truncating*: the same for truncating sites
- *excess_silent*: log of the gene's rate, as its silent mutations tell it
- *loss_against_gain*: log of excess truncations over excess missense
- *even_excess*: log-likelihood ratio for extra mutations spread over tumours
- *r_scattered*: scattered truncating sites, as a share of altering mutations
- *r_inframe*: in-frame indels, likewise
- *r_recurrent*: share of missense and in-frame mutations at a repeated residue
- *r_tumours*: altering mutations for each individual in the cohort
- *z_quiet*: how far the mutations favour tumours with few others
- *z_clonal*: how far their allele fractions exceed their tumours' median
- *z_severe*: how far the replacements are chemically drastic
- *local_rate*: log of the expected density here over the median gene's
- *cohort_tumours*: individuals with a mutation
- *cohort_density*: missense expected in a gene of 500 codons
- *cohort_shape*: gamma shape of the genes' rates: the smaller, the more uneven
- *cohort_recurrence*: how many times too often silent mutations coincide
- *cohort_standouts*: genes in 20,000 with evidence over 6
- *expected_capped*: ``expected_altering``, up to 10
- *altering*: missense, nonsense, splice and indel mutations
- *hotspot_residue*: the most mutated residue
- *window_start*: first residue of the fullest window
- *window_count*: missense and in-frame mutations in it
- *expected_missense*: missense expected without selection
- *expected_truncating*: the same for truncating mutations
- *expected_at_residue*: the same at the top residue
- *expected_in_window*: the same in the fullest window
- *atlas_prior*: log chance that it drives a cohort like this one
- *atlas_odds*: log odds that a mutation of it drives, from that and where they lie
- *atlas_hotspot*: the atlas's tumours at the best known hotspot that is hit; else 0
- *atlas_role*: mean log odds of an oncogene in the cohorts that it drives
- *atlas_gain*: its extra missense and in-frame mutations in those
- *atlas_loss*: its extra scattered truncations in those
- *atlas_reason*: what the atlas knows, in words
- *expected_inframe*: in-frame indels expected without selection
- *dnds_missense*: missense seen over expected
- *dnds_missense_low*: lower end of its 95% interval
- *dnds_missense_high*: its upper end
- *dnds_truncating*: the same for nonsense, splice and frameshift mutations
- *dnds_truncating_low*: lower end of its 95% interval
- *dnds_truncating_high*: its upper end
- *dnds_inframe*: the same for in-frame indels
- *dnds_inframe_low*: lower end of its 95% interval
- *dnds_inframe_high*: its upper end
- *excess_mutations*: protein-altering mutations seen, less those expected
]]></token>
    <token name="@GENE_PROPERTIES_COLUMNS@">gene,gene_id,entrez_id,other_ids,other_names,pubmed_count,go_term_count,go_terms,go_slim,keywords</token>
    <token name="@GENE_PROPERTIES_HELP@"><![CDATA[
- *gene*: symbol
- *gene_id*: Ensembl id, without its version
- *entrez_id*: NCBI gene id
- *other_ids*: further gene and protein ids, separated by \|
- *other_names*: earlier symbols and synonyms, separated by \|
- *pubmed_count*: papers about the gene: measures study bias, predicts nothing
- *go_term_count*: GO terms annotated directly
- *go_terms*: those terms and all their ancestors, separated by \|
- *go_slim*: the ones among them that are in the slim
- *keywords*: UniProt keywords, without those about disease
]]></token>
    <token name="@GENES_COLUMNS@">gene,gene_id,input_gene,call,p_og,p_tsg,p_pg,q_value,reason,tumours,synonymous,missense,nonsense,frameshift,inframe,splice,log_omega,log_phi,log_omega_low,log_omega_high,log_phi_low,log_phi_high,sensitivity,specificity,fdr,high_confidence,engineered,protein_length,r_missense,r_truncating,r_peak,r_summit,c_summit,r_length,e_gene,e_summit,summit_start,summit_end,evidence_combined,evidence_strongest,evidence_burden,evidence_missense,evidence_nonsense,evidence_frameshift,evidence_inframe,evidence_truncating,evidence_scattered,evidence_truncating_share,evidence_residue,evidence_window,evidence_residue_share,evidence_window_share,clustering,truncating_sites,hotspot_count,hotspot_changes,hotspot_mutability,expected_altering,excess_altering,excess_missense,excess_truncating,excess_silent,loss_against_gain,even_excess,r_scattered,r_inframe,r_recurrent,r_tumours,z_quiet,z_clonal,z_severe,local_rate,cohort_tumours,cohort_density,cohort_shape,cohort_recurrence,cohort_standouts,expected_capped,cohort_q_value,cohort_p_og,cohort_p_tsg,known_role,role_doubt,atlas_prior,atlas_odds,atlas_hotspot,atlas_role,atlas_gain,atlas_loss,calls_before,calls_after,p_false,expected_missense,expected_truncating,expected_inframe,dnds_missense,dnds_missense_low,dnds_missense_high,dnds_truncating,dnds_truncating_low,dnds_truncating_high,dnds_inframe,dnds_inframe_low,dnds_inframe_high,excess_mutations</token>
    <token name="@GENES_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *input_gene*: what the input file called the gene
- *call*: OG, TSG, PG, or undetermined when there is too little to tell
- *p_og*: probability that the gene is an oncogene in this cohort
- *p_tsg*: that it is a tumour suppressor
- *p_pg*: that it is a passenger
- *q_value*: expected share of passengers down to this gene (default method)
- *reason*: why, in words
- *tumours*: tumours in which the protein is altered
- *synonymous*: silent mutations
- *missense*: missense mutations
- *nonsense*: mutations to a stop codon
- *frameshift*: frameshifting insertions and deletions
- *inframe*: in-frame insertions and deletions
- *splice*: mutations of essential splice sites
- *log_omega*: selection on missense mutations: natural log, from -5 to 5
- *log_phi*: selection on nonsense and frameshift mutations, likewise
- *log_omega_low*: lower end of the 95% profile-likelihood interval
- *log_omega_high*: its upper end
- *log_phi_low*: lower end of the 95% profile-likelihood interval
- *log_phi_high*: its upper end
- *sensitivity*: share of held-out genes of this role that scored as high
- *specificity*: share of other held-out genes that scored lower
- *fdr*: for a driver: share of those scoring as high that had another role
- *high_confidence*: a sure driver with a sure role; see the method
- *engineered*: the gene carries an engineered allele, not counted here
- *protein_length*: residues in the protein
- *r_missense*: missense share of the five kinds of mutation
- *r_truncating*: nonsense and frameshift share of them
- *r_peak*: share of missense with another within 15 residues
- *r_summit*: share of missense in the summit, the fullest 16 residues
- *c_summit*: missense in the summit; 0 if that is one
- *r_length*: mean place of the truncations, as a share of the protein
- *e_gene*: mean Fitch rate at the missense mutations, if known
- *e_summit*: the same in the summit
- *summit_start*: the summit's first mutated residue
- *summit_end*: its last
- *evidence_combined*: -log10 chance of the missense, truncations and top residue together
- *evidence_strongest*: the greatest of burden, truncating, residue and window
- *evidence_burden*: -log10 chance of so many protein-altering mutations
- *evidence_missense*: the same for missense
- *evidence_nonsense*: the same for nonsense and splice mutations
- *evidence_frameshift*: the same for frameshifts
- *evidence_inframe*: the same for in-frame indels
- *evidence_truncating*: the same for distinct truncating sites
- *evidence_scattered*: the same for those away from the gene's hotspot
- *evidence_truncating_share*: truncating sites, given the gene's missense too
- *evidence_residue*: -log10 chance of the most mutated residue
- *evidence_window*: the same for the fullest 16 residues, in-frame included
- *evidence_residue_share*: the top residue, given the gene's own total
- *evidence_window_share*: the fullest window, given the gene's own total
- *clustering*: log-likelihood ratio for mutations lying near each other
- *truncating_sites*: distinct sites of nonsense, splice and frameshift mutations
- *hotspot_count*: missense at the most mutated residue
- *hotspot_changes*: distinct substitutions there
- *hotspot_mutability*: log of how readily the cohort makes those replacements
- *expected_altering*: protein-altering mutations expected without selection
- *excess_altering*: log of those seen over those expected
- *excess_missense*: the same for missense
- *excess_truncating*: the same for truncating sites
- *excess_silent*: log of the gene's rate, as its silent mutations tell it
- *loss_against_gain*: log of excess truncations over excess missense
- *even_excess*: log-likelihood ratio for extra mutations spread over tumours
- *r_scattered*: scattered truncating sites, as a share of altering mutations
- *r_inframe*: in-frame indels, likewise
- *r_recurrent*: share of missense and in-frame mutations at a repeated residue
- *r_tumours*: altering mutations for each individual in the cohort
- *z_quiet*: how far the mutations favour tumours with few others
- *z_clonal*: how far their allele fractions exceed their tumours' median
- *z_severe*: how far the replacements are chemically drastic
- *local_rate*: log of the expected density here over the median gene's
- *cohort_tumours*: individuals with a mutation
- *cohort_density*: missense expected in a gene of 500 codons
- *cohort_shape*: gamma shape of the genes' rates: the smaller, the more uneven
- *cohort_recurrence*: how many times too often silent mutations coincide
- *cohort_standouts*: genes in 20,000 with evidence over 6
- *expected_capped*: ``expected_altering``, up to 10
- *cohort_q_value*: ``q_value`` from this cohort alone, without the atlas
- *cohort_p_og*: ``p_og`` likewise
- *cohort_p_tsg*: ``p_tsg`` likewise
- *known_role*: OG or TSG in the literature; it decides no call
- *role_doubt*: contested if that differs; else unclear for a role under 0.8
- *atlas_prior*: log chance that it drives a cohort like this one
- *atlas_odds*: log odds that a mutation of it drives, from that and where they lie
- *atlas_hotspot*: the atlas's tumours at the best known hotspot that is hit; else 0
- *atlas_role*: mean log odds of an oncogene in the cohorts that it drives
- *atlas_gain*: its extra missense and in-frame mutations in those
- *atlas_loss*: its extra scattered truncations in those
- *calls_before*: its coding calls before the screen
- *calls_after*: those that count
- *p_false*: that its evidence is inherited variants or artefacts
- *expected_missense*: missense expected without selection
- *expected_truncating*: the same for truncating mutations
- *expected_inframe*: in-frame indels expected without selection
- *dnds_missense*: missense seen over expected
- *dnds_missense_low*: lower end of its 95% interval
- *dnds_missense_high*: its upper end
- *dnds_truncating*: the same for nonsense, splice and frameshift mutations
- *dnds_truncating_low*: lower end of its 95% interval
- *dnds_truncating_high*: its upper end
- *dnds_inframe*: the same for in-frame indels
- *dnds_inframe_low*: lower end of its 95% interval
- *dnds_inframe_high*: its upper end
- *excess_mutations*: protein-altering mutations seen, less those expected
]]></token>
    <token name="@MUTATIONS_COLUMNS@">sample,individual,chrom,pos,ref,alt,gene_id,gene,input_gene,transcript,consequence,residue,protein_change,protein_length,class,context,allele_fraction,human_gene_id,human_residue,p_false</token>
    <token name="@MUTATIONS_HELP@"><![CDATA[
- *sample*: the tumour's name
- *individual*: its animal or patient, from the sheet or by sharing
- *chrom*: chromosome, without ``chr``
- *pos*: first replaced base; for an insertion, the base after it
- *ref*: reference bases; ``-`` for none
- *alt*: the tumour's bases; ``-`` for none
- *gene_id*: stable id: Ensembl, without a version
- *gene*: current symbol
- *input_gene*: what the input file called the gene
- *transcript*: the transcript that the protein change refers to
- *consequence*: synonymous, missense, nonsense, frameshift, inframe, splice, start_loss or stop_loss
- *residue*: first residue affected
- *protein_change*: as in ``p.Q61L``
- *protein_length*: residues in the protein
- *class*: class of substitution, ``ins`` or ``del``
- *context*: a substitution with its neighbours, as in ``T[C>T]G``, if known
- *allele_fraction*: share of the tumour's reads, if known
- *human_gene_id*: the human orthologue, if the atlas has it
- *human_residue*: the residue in the atlas's protein, if sure
- *p_false*: as in recurrent.tsv, for a recurrent variant
]]></token>
    <token name="@PAIRS_COLUMNS@">gene_a,gene_b,pattern,carriers_a,carriers_b,both,expected,p_value,q_value</token>
    <token name="@PAIRS_HELP@"><![CDATA[
- *gene_a*: a driver
- *gene_b*: another
- *pattern*: exclusive or co-occurring, at a ``q_value`` of 0.1
- *carriers_a*: individuals with a driver mutation in the first
- *carriers_b*: in the second
- *both*: in both
- *expected*: in both, were they independent among tumours of like burden
- *p_value*: two-sided, among tumours of like burden
- *q_value*: its false discovery rate, by Benjamini and Hochberg
]]></token>
    <token name="@RANKING_COLUMNS@">gene,gene_id,probability,rank,status,above_threshold,driving_variables,orthologue,one_to_one</token>
    <token name="@RANKING_HELP@"><![CDATA[
- *gene*: symbol
- *gene_id*: Ensembl id, without its version
- *probability*: of being a gene like the known ones, from a model that never saw this gene's label
- *rank*: 1 is the likeliest; equal scores share a rank
- *status*: known or putative as in training; else novel above the threshold, and other below it
- *above_threshold*: whether the score passes the threshold set by --specificity
- *driving_variables*: the variables that raise the score most, with their log odds
- *orthologue*: with --orthologues, the human gene whose score this is
- *one_to_one*: with --orthologues, whether each is the other's only orthologue
]]></token>
    <token name="@RECURRENT_COLUMNS@">chrom,pos,ref,alt,gene_id,gene,consequence,protein_change,carriers,p_false,sign,set_aside,atlas_tumours</token>
    <token name="@RECURRENT_HELP@"><![CDATA[
- *chrom*: chromosome, without ``chr``
- *pos*: first replaced base; for an insertion, the base before it
- *ref*: reference bases; ``-`` for none
- *alt*: the tumour's bases; ``-`` for none
- *gene_id*: stable id: Ensembl, without a version
- *gene*: current symbol
- *consequence*: synonymous, missense, nonsense, frameshift, inframe, splice, start_loss or stop_loss
- *protein_change*: as in ``p.Q61L``
- *carriers*: individuals that have it
- *p_false*: probability that it is inherited or an artefact
- *sign*: what most suggests that, if it is above 0.1
- *set_aside*: its calls were not counted
- *atlas_tumours*: the atlas's tumours with such a change at that residue
]]></token>
    <token name="@RULE_20_20_COLUMNS@">gene,gene_id,call,rule,agrees,mutations,r_truncating,r_recurrent_missense,known_role,role_doubt</token>
    <token name="@RULE_20_20_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *call*: OG, TSG, PG, or undetermined when there is too little to tell
- *rule*: the 20/20 rule's answer: OG, TSG, both, or PG for neither
- *agrees*: the rule gives the call, alone or among both
- *mutations*: mutations of the five kinds
- *r_truncating*: nonsense and frameshift share of them
- *r_recurrent_missense*: share that are missense at a repeated residue
- *known_role*: OG or TSG in the literature; it decides no call
- *role_doubt*: contested if that differs; else unclear for a role under 0.8
]]></token>
    <token name="@SELECTION_COLUMNS@">gene,gene_id,input_gene,tumours,synonymous,missense,nonsense,frameshift,inframe,splice,log_omega,log_phi,log_omega_low,log_omega_high,log_phi_low,log_phi_high,protein_length,engineered,calls_before,calls_after,p_false</token>
    <token name="@SELECTION_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *input_gene*: what the input file called the gene
- *tumours*: tumours in which the protein is altered
- *synonymous*: silent mutations
- *missense*: missense mutations
- *nonsense*: mutations to a stop codon
- *frameshift*: frameshifting insertions and deletions
- *inframe*: in-frame insertions and deletions
- *splice*: mutations of essential splice sites
- *log_omega*: selection on missense mutations: natural log, from -5 to 5
- *log_phi*: selection on nonsense and frameshift mutations, likewise
- *log_omega_low*: lower end of the 95% profile-likelihood interval
- *log_omega_high*: its upper end
- *log_phi_low*: lower end of the 95% profile-likelihood interval
- *log_phi_high*: its upper end
- *protein_length*: residues in the protein
- *engineered*: the gene carries an engineered allele, not counted here
- *calls_before*: its coding calls before the screen
- *calls_after*: those that count
- *p_false*: that its evidence is inherited variants or artefacts
]]></token>
    <token name="@SET_ASIDE_COLUMNS@">file,line,sample,chrom,pos,ref,alt,input_gene,consequence,reason</token>
    <token name="@SET_ASIDE_HELP@"><![CDATA[
- *file*: the input file
- *line*: the row's line in it
- *sample*: the tumour's name
- *chrom*: chromosome, without ``chr``
- *pos*: first replaced base; for an insertion, the base after it
- *ref*: reference bases; ``-`` for none
- *alt*: the tumour's bases; ``-`` for none
- *input_gene*: what the input file called the gene
- *consequence*: as in mutations.tsv, or noncoding
- *reason*: why the row was not used
]]></token>
    <token name="@SITES_COLUMNS@">gene_id,class,synonymous,missense,nonsense,splice,place,gene,protein_length,set_aside,p_troubled</token>
    <token name="@SITES_HELP@"><![CDATA[
- *gene_id*: stable id: Ensembl, without a version
- *class*: class of substitution
- *synonymous*: possible changes of this class that are silent
- *missense*: those that change a residue
- *nonsense*: those that make a stop codon
- *splice*: those at essential splice sites
- *place*: the gene's rank along the genome, which tells its neighbours
- *gene*: its symbol, if calls in it were set aside
- *protein_length*: its protein's residues, likewise
- *set_aside*: its coding calls that the screen set aside
- *p_troubled*: that its extra variants are artefacts
]]></token>
    <token name="@TRUTH_COLUMNS@">gene,gene_id,role,tumour_share,log_omega,log_phi</token>
    <token name="@TRUTH_HELP@"><![CDATA[
- *gene*: current symbol
- *gene_id*: stable id: Ensembl, without a version
- *role*: OG or TSG; every gene that is not listed is a passenger
- *tumour_share*: expected share of tumours with a planted mutation
- *log_omega*: true selection on missense mutations
- *log_phi*: true selection on truncating mutations
]]></token>
    <token name="@TUMOUR_DRIVERS_COLUMNS@">sample,individual,drivers,driver_mutations,expected_drivers,clonal_share,coding_mutations,dropped,hypermutation</token>
    <token name="@TUMOUR_DRIVERS_HELP@"><![CDATA[
- *sample*: the tumour's name
- *individual*: its animal or patient, from the sheet or by sharing
- *drivers*: its mutations with ``p_driver`` over 0.5; empty if it was dropped
- *driver_mutations*: those, the likeliest first
- *expected_drivers*: the sum of ``p_driver`` over its mutations
- *clonal_share*: of its mutations, if allele fractions tell
- *coding_mutations*: its silent, missense, nonsense and coding indel calls
- *dropped*: why the whole tumour was set aside, if it was
- *hypermutation*: MSI-like or POLE-like, if its calls show it
]]></token>
    <token name="@TUMOURS_COLUMNS@">sample,individual,calls,coding_mutations,private,used,dropped,contaminated,hypermutation</token>
    <token name="@TUMOURS_HELP@"><![CDATA[
- *sample*: the tumour's name
- *individual*: its animal or patient, from the sheet or by sharing
- *calls*: its input rows
- *coding_mutations*: its silent, missense, nonsense and coding indel calls
- *private*: its coding calls that no other individual has
- *used*: its rows in mutations.tsv
- *dropped*: why the whole tumour was set aside, if it was
- *contaminated*: a tenth of its calls, and at least three, recur falsely
- *hypermutation*: MSI-like or POLE-like, if its calls show it
]]></token>
</macros>
